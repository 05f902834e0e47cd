"""CPU time of the work after an order, and on a request, in a fitted shop. Saves nothing.

larder shell -c "from benchmarks.refit import main; main()"
"""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

import numpy as np
from django.db import transaction
from django.db.models import F

from recommender.fitting import household_refitted, refit_household
from recommender.knowledge import current_knowledge, read_household_fit
from recommender.models import StoredHouseholdFit, StoredShopFit
from recommender.outlook import expected_packs
from shop.accounts.models import Household

HOUSEHOLDS = 60
milliseconds: defaultdict[str, list[float]] = defaultdict(list)


@contextmanager
def timed(name: str) -> Iterator[None]:
    start = time.process_time()
    yield
    milliseconds[name].append(1000 * (time.process_time() - start))


def refit(household_id: int, name: str) -> None:
    Household.objects.filter(pk=household_id).update(revision=F("revision") + 1)
    today = StoredShopFit.objects.values_list("fitted_on", flat=True).get()
    with timed(name):
        refit_household(household_id, today)


@transaction.atomic
def main() -> None:
    rng, knowledge = np.random.default_rng(0), current_knowledge()
    fitted = list(StoredHouseholdFit.objects.order_by("pk").values_list("pk", flat=True))
    refit(fitted[0], "first refit of a process")
    promoted = rng.integers(len(knowledge.catalogue.ids), size=500)
    for household_id in rng.permutation(fitted)[:HOUSEHOLDS].tolist():
        with patch.object(household_refitted, "send"):
            StoredHouseholdFit.objects.filter(pk=household_id).update(particles=b"")
            refit(household_id, "refit by replay")
            refit(household_id, "refit from stored particles")
        refit(household_id, "the same, with its navigation tree")
        if fit := read_household_fit(StoredHouseholdFit.objects.get(pk=household_id)):
            cart = np.searchsorted(knowledge.catalogue.ids, fit.product_ids[:15])
            with timed("cart and promotions"):
                knowledge.occasion(cart, promoted).probabilities(fit)
    with timed(f"expected packs of {len(fitted)} households"):
        expected_packs(knowledge)
    transaction.set_rollback(True)
    for name, times in milliseconds.items():
        print(f"{name}: median {np.median(times):.2f} ms, most {max(times):.2f} ms")
