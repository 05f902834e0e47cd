"""Next week's demand for the grocer: the sum of all households' forecasts."""

import numpy as np

from recommender.arrays import Floats
from recommender.household import HouseholdFit
from recommender.household.tables import look_up
from recommender.knowledge import Knowledge
from recommender.models import StoredHouseholdFit

# Plain records rather than `pack`, so that joining all households' gives one array.
_RECORD = np.dtype([("product", "<u4"), ("packs", "<f4")])
_ANY_OTHER = 0  # no product has this id


def weekly_packs(fit: HouseholdFit) -> bytes:
    records = np.empty(len(fit.product_ids) + 1, _RECORD)
    records["product"] = np.append(fit.product_ids, _ANY_OTHER)
    records["packs"] = np.append(fit.probabilities * fit.quantities, fit.novelty)
    records["packs"] *= fit.orders_a_week
    return records.tobytes()


def expected_packs(knowledge: Knowledge) -> Floats:
    """For each row of the catalogue. A weighed product's pack is its `step`."""
    stored = StoredHouseholdFit.objects.values_list("weekly_packs", flat=True)
    records = np.frombuffer(b"".join(stored.iterator()), _RECORD)
    totals = np.bincount(records["product"], records["packs"], 1).astype(np.float64)
    listed = look_up(np.arange(len(totals)), totals, knowledge.catalogue.ids, 0)

    # What is new to a household follows the population, but is never a best seller.
    best_sellers = knowledge.shop.population.sales.best_sellers
    others = knowledge.population_demand * ~np.isin(knowledge.catalogue.ids, best_sellers)
    return np.asarray(listed + totals[_ANY_OTHER] * others / (others.sum() or 1))
