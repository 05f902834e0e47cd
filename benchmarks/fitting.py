"""CPU time of the shop-wide fit, and of a household's from scratch with its tree. Saves nothing.

larder shell -c "from benchmarks.fitting import main; main()"
"""

import random
import resource
import time

from django.db import transaction
from django.utils import timezone

from recommender.fitting import refit_household, refit_shop, stale_households
from recommender.models import StoredHouseholdFit
from shop.core.current import current_shop
from shop.orders.models import OrderLine

SAMPLE = 200


@transaction.atomic
def main() -> None:
    today = current_shop().day_of(timezone.now())
    start = time.process_time()
    refit_shop(today)
    shop_seconds = time.process_time() - start

    households = sorted(stale_households(today).values_list("pk", flat=True))
    first, *sample = random.Random(0).sample(households, SAMPLE + 1)
    StoredHouseholdFit.objects.filter(pk__in=sample).delete()
    refit_household(first, today)  # loads the shop-wide fit
    start = time.process_time()
    for household_id in sample:
        refit_household(household_id, today)
    each = (time.process_time() - start) / SAMPLE

    print(f"{len(households):,} households, {OrderLine.objects.count():,} order lines")
    print(f"The shop: {shop_seconds:.0f} s. A household: {1000 * each:.0f} ms.")
    print(f"In all, at that rate: {shop_seconds + each * len(households):,.0f} s.")
    print(f"Peak: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB.")
    transaction.set_rollback(True)
