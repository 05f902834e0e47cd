"""Next week's demand for the grocer: the sum of all households' forecasts."""

import numpy as np
from numpy.typing import NDArray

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
    records = _all_records(int(knowledge.catalogue.ids.max(initial=0)))
    totals = np.bincount(records["product"], records["packs"], 1).astype(np.float64)
    listed = look_up(np.arange(len(totals)), totals, knowledge.catalogue.ids, 0)

    # What is new to a household follows the population, but is never a best seller.
    best_sellers = knowledge.shop.population.sales.best_sellers
    others = knowledge.population_demand * ~np.isin(knowledge.catalogue.ids, best_sellers)
    return np.asarray(listed + totals[_ANY_OTHER] * others / (others.sum() or 1))


def _all_records(last_product_id: int) -> NDArray[np.void]:
    """A household whose records are damaged is left out, and fitted again."""
    stored = dict(StoredHouseholdFit.objects.values_list("pk", "weekly_packs").iterator())
    whole = {pk: data for pk, data in stored.items() if len(data) % _RECORD.itemsize == 0}
    records = np.frombuffer(b"".join(whole.values()), _RECORD)
    owners = np.repeat(list(whole), np.fromiter(map(len, whole.values()), int) // _RECORD.itemsize)
    wrong = (records["product"] > last_product_id) | ~np.isfinite(records["packs"])
    if damaged := (stored.keys() - whole.keys()) | set(owners[wrong].tolist()):
        StoredHouseholdFit.objects.mark_stale(damaged)
        return records[~np.isin(owners, list(damaged))]
    return records
