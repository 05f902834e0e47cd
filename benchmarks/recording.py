"""What counting offers costs a request, and the thread that writes the counts, in any shop.

    larder shell -c "from benchmarks.recording import main; main()"

Requests take turns with and without counting, while a trial runs. Everything is rolled back.
"""

import statistics
import time
from collections.abc import Callable
from contextlib import nullcontext
from datetime import timedelta
from unittest.mock import patch

from django.db import transaction
from django.utils import timezone

from benchmarks.pages import Timing, cases, time_once
from recommender.results import recording
from recommender.results.buffer import Batch, Key, buffer
from recommender.results.counts import roll_up
from recommender.results.models import Trial
from recommender.results.trials import start_trial
from shop.promotions.models import Promotion

REQUESTS = ["/", "/offers/", "Add to the cart", "/api/v1/offers/"]
SHOPPERS, OFFERS_EACH = 200, 25


def requests(samples: int) -> None:
    print("| Request | CPU ms without | With | Queries without | With |\n|---|---|---|---|---|")
    found = cases()
    for name in REQUESTS:
        runs: dict[bool, list[Timing]] = {False: [], True: []}
        for _ in range(samples):
            for counting, results in runs.items():
                with nullcontext() if counting else patch.object(recording, "_notes", Deaf()):
                    results.append(time_once(found[name]))
        cpus = (f"{statistics.median(run.cpu for run in each):.1f}" for each in runs.values())
        queries = (str(each[-1].queries) for each in runs.values())
        print(f"| {' | '.join([name, *cpus, *queries])} |", flush=True)


class Deaf:
    """In place of a request's notes: nothing is noted, so nothing is counted."""

    def get(self, *_: object) -> None:
        return None

    set = reset = get


def writes() -> None:
    now = timezone.now()
    promotions = list(Promotion.objects.values_list("pk", flat=True)[:OFFERS_EACH])
    keys = [Key(pk, now.date(), -guest) for guest in range(1, SHOPPERS + 1) for pk in promotions]
    batch = Batch(dict.fromkeys(keys, now))
    print(f"\nWriting {len(keys):,} new events: {_milliseconds(batch.write)} ms on the clock")
    print(f"The same again, as redrawn: {_milliseconds(batch.write)} ms")
    print(f"Rolling them up: {_milliseconds(lambda: roll_up(now.date() + timedelta(days=2)))} ms")


def _milliseconds(work: Callable[[], object]) -> int:
    start = time.perf_counter()
    work()
    return round(1000 * (time.perf_counter() - start))


@transaction.atomic
def main(samples: int = 41) -> None:
    Trial.objects.all().delete()
    start_trial(10, timezone.now())
    with patch.object(buffer, "schedule_flush"):
        requests(samples)
    writes()
    buffer.flush()  # now, so that it is rolled back with its trial
    transaction.set_rollback(True)
