"""The promotions desk's live parts, in any shop. Nothing is saved.

larder shell -c "from benchmarks.desk import main; main()"
"""

import statistics
import time
from collections.abc import Callable

from django.utils import timezone

from recommender.desk.picker import look_up
from recommender.desk.preview import preview_of
from recommender.desk.proposal import Proposal
from recommender.desk.reach import find_reach
from shop.catalogue.models import Category
from shop.core.current import open_shop
from shop.promotions.drafts import Draft, Scope
from shop.promotions.models import Promotion

SAMPLES = 3


def timed(label: str, work: Callable[[], object]) -> None:
    """Medians, once the process has loaded what it keeps. CPU time leaves out the database's."""
    work()
    samples = []
    for _ in range(SAMPLES):
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        samples.append((time.perf_counter() - wall, time.process_time() - cpu))
    wall, cpu = (1000 * statistics.median(each) for each in zip(*samples, strict=True))
    print(f"| {label} | {wall:.0f} ms | {cpu:.0f} ms |")


def three_for_two(category_ids: list[int]) -> Proposal:
    draft = Draft(
        Promotion(kind="n_for_m", buy=3, pay=2), Scope(categories=frozenset(category_ids))
    )
    draft.check()
    return Proposal(draft, timezone.now())


def main() -> None:
    with open_shop():
        print("| Step | Wall | CPU |\n|---|---|---|")
        timed("Picker", lambda: look_up("yogurt"))
        aisle = [look_up("yogurt").categories[0].id]
        departments = list(Category.objects.filter(parent=None).values_list("pk", flat=True))
        for ids in (aisle, departments):
            size = f"{len(three_for_two(ids).rows):,} products"
            timed(f"Preview, {size}", lambda ids=ids: preview_of(three_for_two(ids)))
            timed(f"Reach, {size}", lambda ids=ids: find_reach(three_for_two(ids)))
