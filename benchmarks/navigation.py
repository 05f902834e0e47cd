"""What finding a product costs on Instacart and the Complete Journey, and how quick the tree is.

python -m benchmarks.navigation CSV    # the folder that benchmarks.datasets wrote
"""

import argparse
import time
from collections.abc import Callable, Iterator
from datetime import date
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from benchmarks.datasets import INSTACART_CUTOFF, JOURNEY_CUTOFFS, Dataset
from evaluation.holdout import Case, Holdout
from evaluation.navigation import evaluate
from evaluation.report import Report
from navigation.tree import Baseline, Edition, Facets, Tree, route_to
from navigation.tree import Path as NodePath
from navigation.tree.selection import whole_shop
from recommender.arrays import Floats, pack
from recommender.household import household_demand

PLOT = Path(__file__).parents[1] / "docs" / "figures" / "navigation-costs.svg"
SAMPLED_HOUSEHOLDS = 250
TIMED_HOUSEHOLDS = 40


class SampledHoldout(Holdout):
    """Fits on everyone, and scores a seeded sample of the households."""

    @cached_property
    def cases(self) -> list[Case]:
        every = Holdout(self.listings, self.purchases, self.cutoff).cases
        drawn = np.random.default_rng(self.cutoff.toordinal()).permutation(len(every))
        return [every[number] for number in sorted(drawn[:SAMPLED_HOUSEHOLDS])]


def holdouts(dataset: Dataset, cutoffs: list[date], kind: type[Holdout]) -> Iterator[Holdout]:
    listings = dataset.listings()
    purchases = dataset.purchases(listings)
    return (kind(listings, purchases, cutoff) for cutoff in cutoffs)


def cpu_ms(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def speed(holdout: Holdout) -> dict[str, list[float]]:
    """Rebuilds, and every node on the way to each hidden purchase, as a request expands it."""
    facets = Facets().overlay(dict(enumerate(holdout.listings)))
    type_ids = np.array([listing.type_id for listing in holdout.listings])
    baseline = Baseline(holdout.product_ids, type_ids, household_demand(holdout.catalogue, None))
    lift = np.ones(len(facets))

    def rebuild(demand: Floats) -> bytes:
        return pack(Edition.build(facets, baseline, demand).to_arrays())

    def expand(edition: Edition, path: NodePath) -> None:
        Tree(facets, edition.taste.demand(baseline), plan=edition.plan, lift=lift).node(path)

    figures: dict[str, list[float]] = {
        name: [] for name in ("rebuild, ms", "stored, kB", "node, ms", "node, nothing cached, ms")
    }
    for case, fit in islice(holdout.fits(), TIMED_HOUSEHOLDS):
        demand = household_demand(holdout.catalogue, fit)
        figures["stored, kB"].append(len(rebuild(demand)) / 1000)
        figures["rebuild, ms"].append(cpu_ms(partial(rebuild, demand)))
        edition = Edition.build(facets, baseline, demand)
        tree = Tree(facets, edition.taste.demand(baseline), plan=edition.plan)
        paths = sorted(
            {step.path for row in case.hidden_rows for step in route_to(tree, row).steps}
        )
        figures["node, ms"] += [cpu_ms(partial(expand, edition, path)) for path in paths]
        for path in paths[::4]:
            whole_shop.cache_clear()
            figures["node, nothing cached, ms"].append(cpu_ms(partial(expand, edition, path)))
    edit = {0: holdout.listings[0]}
    return figures | {"one edit, ms": [cpu_ms(partial(facets.overlay, edit))]}


def plot(reports: dict[str, list[Report]]) -> None:
    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "larder"}
    figure, axes = plt.subplots(1, len(reports), figsize=(10, 2.8), layout="constrained")
    for ax, (title, each) in zip(axes, reports.items(), strict=True):
        methods = list(each[0].scores)
        costs = [np.mean([report.means()[name]["cost"] for report in each]) for name in methods]
        colours = ["#1f6b45" if name == "larder" else "#a3b0a6" for name in methods]
        ax.bar_label(ax.barh(methods, costs, color=colours), fmt="%.1f", padding=2)
        ax.set(title=title, xlabel="Cost of a purchase", xmargin=0.2, xticks=[])
        ax.invert_yaxis()
        ax.spines[["top", "right", "bottom"]].set_visible(False)
    figure.savefig(PLOT, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the navigation tree on both data sets.")
    parser.add_argument("csv", type=Path, help="the folder that holds instacart/ and journey/")
    parser.add_argument("--speed", action="store_true", help="time the tree instead of scoring it")
    options = parser.parse_args()
    instacart, journey = (Dataset.read(options.csv / name) for name in ("instacart", "journey"))
    shops = {
        "Instacart": (instacart, [INSTACART_CUTOFF], Holdout),
        "Instacart, no categories": (
            instacart.without_categories(),
            [INSTACART_CUTOFF],
            SampledHoldout,
        ),
        "Complete Journey": (journey, JOURNEY_CUTOFFS, SampledHoldout),
    }
    if options.speed:
        for title, shop in shops.items():
            for name, values in speed(next(holdouts(*shop))).items():
                median, high, most = np.quantile(values, [0.5, 0.99, 1])
                print(f"| {title} | {name} | {median:.1f} | {high:.1f} | {most:.1f} |", flush=True)
        return
    reports: dict[str, list[Report]] = {title: [] for title in shops}
    for title, shop in shops.items():
        for holdout in holdouts(*shop):
            reports[title].append(evaluate(holdout))
            print(f"\n{title}, {holdout.cutoff}, {len(holdout.cases)} households")
            print(reports[title][-1].text(), flush=True)
    plot(reports)


if __name__ == "__main__":
    main()
