"""The forecast, as a standing order's suggestions."""

from datetime import datetime

from recommender.advisor import Advisor
from recommender.week.needs import your_week
from shop.accounts.models import Household
from shop.cart.visit import Visit


def suggest(household: Household, now: datetime) -> dict[int, int]:
    visit = Visit(household, now)
    visit.cart = None  # what is in it is for another order
    needs = your_week(visit.part(Advisor))
    return {need.tile.product.pk: need.tile.suggested for need in needs}
