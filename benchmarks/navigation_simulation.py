"""The paper's Figure 10: what a personal tree saves over one for the average customer.

python -m benchmarks.navigation_simulation
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from navigation.tree import PAPER, CostModel, Facets, Tree, route_to
from recommender.arrays import Floats, Ints
from shop.catalogue.listing import Listing

PLOT = Path(__file__).parents[1] / "docs" / "figures" / "navigation-simulation.svg"
ITEMS, ATTRIBUTES, LEVELS, CUSTOMERS = 5000, 10, 5, 1000
# The share of items on each attribute's commonest level.
SPREADS = [0.2, 0.4, 0.6, 0.8, 1.0]
# As in the paper: following costs what reading does, and a list is one page.
SETTINGS = replace(PAPER, costs=CostModel(follow=1, page_size=ITEMS))

Demand = Callable[[np.random.Generator, Ints], Floats]


def favourites(rng: np.random.Generator, levels: Ints) -> Floats:
    """Zipf's law with exponent 2, over the customer's own random ranking of the items."""
    return (1.0 + rng.permutation(len(levels))) ** -2


def tastes(rng: np.random.Generator, levels: Ints) -> Floats:
    """A logit choice, with a standard normal worth for each level of each attribute."""
    worths = rng.standard_normal((ATTRIBUTES, LEVELS))
    return np.exp(worths[np.arange(ATTRIBUTES), levels].sum(axis=1))


def stock(rng: np.random.Generator, spread: float) -> tuple[Ints, Facets]:
    chances = [spread, *[(1 - spread) / (LEVELS - 1)] * (LEVELS - 1)]
    levels = rng.choice(LEVELS, (ITEMS, ATTRIBUTES), p=chances)
    listings = {
        row: Listing(row, "", attributes=tuple((f"a{a}", str(v)) for a, v in enumerate(values)))
        for row, values in enumerate(levels.tolist())
    }
    return levels, Facets().overlay(listings)


def savings(demand_of: Demand, spread: float) -> Floats:
    """Personalised "in as much as attributes allow it", as in the paper, and item by item."""
    rng = np.random.default_rng(0)
    levels, facets = stock(rng, spread)
    _, alike, sizes = np.unique(levels, axis=0, return_inverse=True, return_counts=True)

    def trees(demand: Floats) -> list[Tree]:
        by_attributes = (np.bincount(alike, demand) / sizes)[alike]
        return [Tree(facets, each, SETTINGS) for each in (by_attributes, demand)]

    demands = np.array([demand_of(rng, levels) for _ in range(CUSTOMERS)])
    demands /= demands.sum(axis=1, keepdims=True)
    average = trees(demands.mean(axis=0))
    own, shared = np.zeros(2), np.zeros(2)
    for demand in demands:
        row = int(rng.choice(ITEMS, p=demand))
        own += [route_to(tree, row).cost for tree in trees(demand)]
        shared += [route_to(tree, row).cost for tree in average]
    return 100 * (1 - own / shared)


def main() -> None:
    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "larder"}
    figure, axes = plt.subplots(1, 2, figsize=(8, 3), sharey=True, layout="constrained")
    for ax, demand_of in zip(axes, (favourites, tastes), strict=True):
        curves = np.array([savings(demand_of, spread) for spread in SPREADS]).T
        for curve, label in zip(curves, ("by attributes", "item by item"), strict=True):
            print(f"| {demand_of.__name__} | {label} |", *(f"{each:.0f}% |" for each in curve))
            ax.plot(SPREADS, curve, "o-", label=label)
        ax.plot([SPREADS[0], SPREADS[-1]], [81, 0], "kx", label="the paper")
        ax.set(title=f"Demand: {demand_of.__name__}", xlabel="Spread", xticks=SPREADS)
    axes[0].set_ylabel("Savings, %")
    axes[1].legend(frameon=False)
    figure.savefig(PLOT, metadata={"Date": None})


if __name__ == "__main__":
    main()
