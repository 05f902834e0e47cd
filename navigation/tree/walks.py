"""What a tree costs a shopper, found by walking the nodes that it serves."""

from dataclasses import dataclass

import numpy as np

from navigation.tree.nodes import Tree
from navigation.tree.paths import Path, UnknownPathError


@dataclass(frozen=True)
class Route:
    # The node on which the product is first shown.
    path: Path
    cost: float
    clicks: int


def route_to(tree: Tree, row: int) -> Route:
    """The way from the root to a product on sale, taking it where it first appears."""
    if not (0 <= row < len(tree.facets) and tree.facets.on_sale[row]):
        raise UnknownPathError(f"No product is on sale in row {row}.")
    path: Path = ()
    positions = []
    while (layout := tree.page(path).layout) is not None:
        product = np.searchsorted(tree.page(path).selection.rows, row)
        if product in layout.promoted:
            break
        branch = int(layout.split.branch_of[product])
        positions.append(len(layout.promoted) + layout.order.tolist().index(branch))
        path = layout.split.path(branch)
    node = tree.node(path)
    positions.append(node.promoted.index(row) if node.branches else np.argmax(node.listing == row))
    costs, taken = tree.settings.costs, np.array(positions, np.int64)
    return Route(path, float(costs.of_options(taken).sum()), int(costs.clicks(taken).sum()))


def expected_cost(tree: Tree) -> float:
    """The mean cost of a product under the tree's own demand. This expands every node."""
    paid = np.full(len(tree.facets), np.inf)
    frontier: list[tuple[Path, float]] = [((), 0.0)]
    while frontier:
        path, so_far = frontier.pop()
        node = tree.node(path)
        rows = np.array(node.promoted, np.int64) if node.branches else node.listing
        options = so_far + tree.settings.costs.of_options(np.arange(len(rows) + len(node.branches)))
        paid[rows] = np.minimum(paid[rows], options[: len(rows)])
        paths = (branch.path for branch in node.branches)
        frontier.extend(zip(paths, options[len(rows) :].tolist(), strict=True))
    demand = tree.demand[tree.facets.on_sale]
    return float(paid[tree.facets.on_sale] @ (demand / demand.sum()))
