"""What the offers lose when a shop has more partners than it may keep.

    python -m benchmarks.partners DATA    # DATA is what benchmarks.datasets wrote

It cuts the Complete Journey before the weeks that the other benchmarks test on.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from benchmarks.datasets import Dataset, journey_monday
from evaluation.holdout import Holdout
from evaluation.offers import STRANGER, Contest, draws_for
from evaluation.report import SERVED
from recommender.promotionrank.settings import DEFAULTS

WEEK = 45
SHARES = (1, 1 / 2, 1 / 6, 1 / 20)


def main() -> None:
    parser = argparse.ArgumentParser(description="Offers with fewer partners.")
    parser.add_argument("data", type=Path)
    dataset = Dataset.read(parser.parse_args().data / "journey")
    listings = dataset.listings()
    holdout = Holdout(listings, dataset.purchases(listings), journey_monday(WEEK))
    fits, found = list(holdout.fits()), 0
    print(
        "| Partners kept | `hit_at_5` | `new_hits` | A stranger's `hit_at_5` |\n|---|---|---|---|"
    )
    for share in SHARES:
        contest = Contest(holdout, replace(DEFAULTS, max_links=int(share * found) or sys.maxsize))
        kept = len(contest.assortment.co_purchases.of_products.partners)
        found = found or kept
        means = contest.score(fits, draws_for(holdout)).means()
        scores = means[SERVED]["hit_at_5"], means[SERVED]["new_hits"], means[STRANGER]["hit_at_5"]
        print(f"| {kept:,} | {' | '.join(f'{each:.3f}' for each in scores)} |", flush=True)


if __name__ == "__main__":
    main()
