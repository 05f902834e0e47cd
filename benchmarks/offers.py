"""Offers on Instacart and the Complete Journey: hits, strangers, contrasting carts, and speed.

python -m benchmarks.offers DATA [--plot FILE]    # DATA is what benchmarks.datasets wrote
"""

import argparse
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from benchmarks.datasets import INSTACART_CUTOFF, JOURNEY_CUTOFFS, Dataset
from evaluation.holdout import Holdout
from evaluation.offers import STRANGER, Contest, draws_for, evaluate, key_comparisons
from evaluation.report import Report
from recommender.arrays import Ints
from recommender.household import HouseholdFit
from recommender.household.tables import largest
from recommender.promotionrank.five import choose_five
from recommender.promotionrank.inputs import Pairs, Shopper
from recommender.promotionrank.ranking import Ranking, rank
from recommender.promotionrank.reasons import reason_for
from recommender.promotionrank.settings import DEFAULTS, Expansion

HOUSEHOLDS = 300
FOLDS = 4
PROMOTIONS = 2000
CART_LINES = 30


def pooled(reports: Sequence[Report]) -> Report:
    scores = {
        method: {
            name: np.concatenate([np.atleast_1d(each.scores[method][name]) for each in reports])
            for name in measures
        }
        for method, measures in reports[0].scores.items()
    }
    return replace(reports[0], scores=scores, notes=())


def unseen_strangers(holdout: Holdout) -> Report:
    """The shop has never seen the household: every method is fitted on the other folds alone."""
    reports = []
    for fold in range(FOLDS):
        others = holdout.purchases[holdout.purchases.household_ids % FOLDS != fold]
        cases = [(case, None) for case in holdout.cases if case.household_id % FOLDS == fold]
        reports.append(Contest(replace(holdout, purchases=others)).score(cases, draws_for(holdout)))
    return pooled(reports)


def contrasts(contest: Contest, fits: Sequence[HouseholdFit | None]) -> str:
    """Two carts of five products, each drawn from the 30 best sellers of one of 12 top aisles."""
    rng, aisles = np.random.default_rng(0), contest.assortment.aisles
    top = largest(np.bincount(aisles, contest.sales).astype(np.float64), 12)
    shelves = [largest((contest.sales + 1.0) * (aisles == aisle), 30) for aisle in top]
    changed = []
    for fit in fits:
        carts = [rng.permutation(shelves[each])[:5] for each in rng.permutation(len(top))[:2]]
        promoted = np.setdiff1d(contest.promote(rng), np.concatenate(carts))
        fives = [contest.five(promoted, contest.shopper(fit, cart), DEFAULTS) for cart in carts]
        changed.append(len(np.setdiff1d(fives[0], fives[1])))
    share = np.mean(np.array(changed) >= 2)
    return f"Contrasting carts change {np.mean(changed):.1f} of five; two or more for {share:.1%}"


def speed(contest: Contest, fits: Sequence[HouseholdFit | None]) -> None:
    rng, assortment = np.random.default_rng(0), contest.assortment
    print(f"CPU ms at {len(assortment.ids):,} products and {PROMOTIONS:,} promotions")
    print("| method | products a promotion | five: median | 95% | all: median | 95% |")
    entries = [(assortment.types[contest.promote(rng, 5)], -np.arange(5.0)) for _ in range(10)]
    shoppers = [
        replace(contest.shopper(fit, contest.promote(rng, CART_LINES)), entries=entries)
        for fit in fits
    ]
    cases = [(Expansion.PERSONAL, 25), *((expansion, 5) for expansion in Expansion)]
    for expansion, products in cases:
        rows = rng.permutation(np.resize(np.arange(len(assortment.ids)), 10**5))
        rows = rows[: PROMOTIONS * products]
        promotions = np.repeat(np.arange(PROMOTIONS), products)
        pairs = Pairs.of(assortment, promotions, rows, rng.uniform(0.05, 0.5, len(rows)))
        ranker = partial(rank, assortment, pairs, settings=replace(DEFAULTS, expansion=expansion))
        times = [_times(ranker, finish, shoppers) for finish in (_five_with_reasons, _all)]
        print(f"| {expansion} | {products} | {' | '.join(times)} |")


def _five_with_reasons(ranking: Ranking) -> object:
    five = choose_five(ranking, np.ones(len(ranking.scores), np.bool_))
    return [reason_for(ranking, pair) for pair in five]


def _all(ranking: Ranking) -> Ints:
    return ranking.best_first(np.ones(len(ranking.scores), np.bool_))


def _times(
    ranker: Callable[[Shopper], Ranking],
    finish: Callable[[Ranking], object],
    shoppers: Sequence[Shopper],
) -> str:
    times = []
    for shopper in shoppers:
        start = time.process_time()
        finish(ranker(shopper))
        times.append(1000 * (time.process_time() - start))
    return " | ".join(f"{each:.2f}" for each in np.percentile(times, [50, 95]))


def plot(reports: Mapping[str, Report], path: Path) -> None:
    figure, panels = plt.subplots(
        len(reports),
        2,
        figsize=(9, 2.25 * len(reports)),
        sharey=True,
        squeeze=False,
        layout="constrained",
    )
    for row, (name, report) in zip(panels, reports.items(), strict=True):
        means = dict(reversed(report.means().items()))
        colours = ["#1f6b45" if "larder" in method else "#b5b9b2" for method in means]
        for panel, measure in zip(row, ["hit_at_5", "new_hits"], strict=True):
            bars = panel.barh(
                list(means), [each[measure] for each in means.values()], color=colours
            )
            panel.bar_label(bars, fmt="%.3f", padding=2)
            panel.set(title=f"{name}: {measure}", xmargin=0.15, xticks=[], frame_on=False)
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description="Offers on the two public data sets.")
    parser.add_argument("data", type=Path, help="the folder that benchmarks.datasets wrote")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    reports = {}
    for name, cutoffs in {"instacart": [INSTACART_CUTOFF], "journey": JOURNEY_CUTOFFS}.items():
        dataset = Dataset.read(options.data / name)
        listings = dataset.listings()
        purchases = dataset.purchases(listings)
        weeks = []
        for cutoff in cutoffs:
            weeks.append(evaluate(holdout := Holdout(listings, purchases, cutoff)))
            print(name, cutoff, *weeks[-1].notes[:4], sep="\n  ", flush=True)
        reports[name] = pooled(weeks)
        print(reports[name].text(), *key_comparisons(reports[name]), sep="\n", flush=True)
        if options.plot:
            plot(reports, options.plot)
        unseen = unseen_strangers(holdout).compare("hit_at_5", STRANGER, "bestsellers")
        print(f"At the last cutoff, with the household left out of the fit\n{unseen}", flush=True)
        contest, fits = Contest(holdout), [fit for _, fit in islice(holdout.fits(), HOUSEHOLDS)]
        print(contrasts(contest, fits), flush=True)
        if name == "instacart":
            speed(contest, fits)


if __name__ == "__main__":
    main()
