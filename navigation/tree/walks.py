"""What a tree costs a shopper, found by walking the nodes that it serves."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from navigation.tree.costs import CostModel
from navigation.tree.nodes import Tree
from navigation.tree.paths import Path, UnknownPathError
from recommender.arrays import Floats


class Step(NamedTuple):
    """The option to take on a node: a branch, or on the last node the product."""

    path: Path
    # The options to read before it, and the pages to turn.
    position: int
    turns: int


@dataclass(frozen=True)
class Route:
    steps: Sequence[Step]
    costs: CostModel

    @property
    def path(self) -> Path:
        """The node on which the product is first shown."""
        return self.steps[-1].path

    @property
    def clicks(self) -> int:
        return sum(step.turns + 1 for step in self.steps)

    @property
    def cost(self) -> float:
        read = sum(step.position + 1 for step in self.steps)
        return read * self.costs.read + self.clicks * self.costs.follow


def route_to(tree: Tree, row: int) -> Route:
    """The way from the root to a product on sale, by the first option that fits it on each node."""
    if not (0 <= row < len(tree.facets) and tree.facets.on_sale[row]):
        raise UnknownPathError(f"No product is on sale in row {row}.")
    page_size = tree.settings.costs.page_size
    path: Path = ()
    steps = []
    while True:
        page = tree.page(path)
        product = np.searchsorted(page.selection.rows, row)
        if page.layout is None or product in page.promoted:
            break
        place = int(page.layout.first_places[product])
        turns = (len(page.layout.promoted) + place) // page_size
        steps.append(Step(path, len(page.promoted) + place, turns))
        path = page.layout.split.path(page.layout.order[place])
    position = int(np.argmax((page.promoted if page.layout else page.listing) == product))
    steps.append(Step(path, position, 0 if page.layout else position // page_size))
    return Route(steps, tree.settings.costs)


def expected_cost(tree: Tree, demand: Floats, draws: int = 2000) -> float:
    """The mean cost of a product under any demand (rows,).

    It is exact for a shop of at most `draws` products, and else from so many evenly spaced draws.
    """
    rows = np.flatnonzero(tree.facets.on_sale)
    shares = demand[rows] / demand[rows].sum()
    if len(rows) > draws:
        drawn = np.searchsorted(np.cumsum(shares), (np.arange(draws) + 0.5) / draws)
        rows, counts = np.unique(rows[drawn], return_counts=True)
        shares = counts / draws
    return float(shares @ [route_to(tree, row).cost for row in rows.tolist()])
