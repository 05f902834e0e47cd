"""The household's model, in a form that people can read, for the download of their data."""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from recommender.advisor import Advisor
from recommender.household.tables import largest
from recommender.week import learned
from shop.accounts.models import Household
from shop.cart.visit import Visit

LIKELIEST = 200


def learned_about(household: Household, now: datetime) -> dict[str, Any] | None:
    advisor = Visit(household, now).part(Advisor)
    if (fit := advisor.fit) is None:
        return None
    chances, listings = advisor.knowledge.probabilities(fit), advisor.catalogue.listings
    return {
        "bundles": [asdict(each) for each in learned.bundles(advisor)],
        "pantry": [asdict(each) for each in learned.supplies(advisor)],
        "chance_in_next_order": {
            listings[row].sku: round(float(chances[row]), 4)
            for row in largest(chances, min(LIKELIEST, len(chances)))
        },
    }
