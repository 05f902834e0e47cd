"""The forecast, as a standing order's suggestions."""

from datetime import datetime

from recommender.advisor import Advisor
from recommender.week.needs import your_week
from shop.accounts.models import Household
from shop.cart.visit import Visit


def suggest(household: Household, now: datetime) -> dict[int, int]:
    needs = your_week(Advisor(Visit(household, now)))
    return {need.tile.product.pk: need.tile.suggested for need in needs}
