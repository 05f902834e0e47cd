"""The nodes that pages and the API show: a household's own, and the plain A-Z ones."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from navigation.tree.coherence import plain_split
from navigation.tree.facets import Facets
from navigation.tree.greedy import by_demand
from navigation.tree.pages import Page, Plan
from navigation.tree.paths import Path, path_to_url
from navigation.tree.selection import Crumb, select, whole_shop
from navigation.tree.settings import LARDER, TreeSettings
from navigation.tree.splits import Split
from recommender.arrays import Floats, Ints


class Branch(NamedTuple):
    label: str
    path: Path
    size: int
    likeliest_row: int
    emoji: str

    @property
    def url(self) -> str:
        return path_to_url(self.path)


@dataclass(frozen=True, eq=False)
class Node:
    """Promoted rows and then branches, or else a listing. A-Z nodes have branches and a listing."""

    # One for each step of the path, so the root has none and the last is this node.
    breadcrumbs: tuple[Crumb, ...]
    size: int
    listing: Ints
    promoted: tuple[int, ...] = ()
    # The places that the first page keeps for them, so that no cart moves a branch off its page.
    promoted_places: int = 0
    split_by: str = ""
    branches: tuple[Branch, ...] = ()
    # Shown after the last branch.
    suggested: tuple[int, ...] = ()


class Tree:
    """One household's tree, expanded as it is asked for. Keep it no longer than its demand.

    `demand` (rows,) gives the tree its shape and order. `lift` (rows,) is what the cart multiplies
    it by, and 0 for what must not be promoted.
    """

    def __init__(
        self,
        facets: Facets,
        demand: Floats,
        settings: TreeSettings = LARDER,
        plan: Plan | None = None,
        lift: Floats | None = None,
    ) -> None:
        if demand.shape != (len(facets),):
            raise ValueError(f"Demand needs one number for each of {len(facets)} rows.")
        root = whole_shop(facets)
        weights = demand[root.rows]
        if not np.all(np.isfinite(weights) & (weights > 0)):
            raise ValueError("Demand must be positive and finite for every product on sale.")
        self.facets, self.demand, self.settings = facets, demand, settings
        self._pages: dict[Path, Page] = {(): Page(root, weights, lift, settings, plan or {})}

    def page(self, path: Path) -> Page:
        page = self._pages[()]
        for depth, constraint in enumerate(path, 1):
            if path[:depth] not in self._pages:
                self._pages[path[:depth]] = page.child(constraint)
            page = self._pages[path[:depth]]
        return page

    def node(self, path: Path = ()) -> Node:
        """The household's node at any path that holds products; else `UnknownPathError`."""
        page = self.page(path)
        selection, layout, rows = page.selection, page.layout, page.selection.rows
        if layout is None:
            return Node(selection.breadcrumbs, len(rows), listing=rows[page.listing])
        return Node(
            selection.breadcrumbs,
            len(rows),
            listing=rows[:0],
            promoted=tuple(rows[page.promoted].tolist()),
            promoted_places=len(layout.promoted),
            split_by=layout.split.facets[0].title,
            branches=self._branches(rows, layout.split, layout.order),
            suggested=tuple(rows[page.suggested].tolist()),
        )

    def node_az(self, path: Path = ()) -> Node:
        """The same path without promotions: child categories A-Z, and every product by demand."""
        selection = select(self.facets, path)
        rows, split = selection.rows, plain_split(selection, self.settings)
        listing = rows[by_demand(self.demand[rows])]
        if split is None:
            return Node(selection.breadcrumbs, len(rows), listing)
        return Node(
            selection.breadcrumbs,
            len(rows),
            listing,
            split_by=split.facets[0].title,
            branches=self._branches(rows, split, split.alphabetical),
        )

    def _branches(self, rows: Ints, split: Split, order: Ints) -> tuple[Branch, ...]:
        return branches_of(split, order, rows[split.heaviest(self.demand[rows])])


def branches_of(split: Split, order: Ints, likeliest_rows: Ints) -> tuple[Branch, ...]:
    facets, sizes, rows = split.facets, split.counts.tolist(), likeliest_rows.tolist()
    return tuple(
        Branch(facets[b].label, split.path(b), sizes[b], rows[b], facets[b].emoji)
        for b in order.tolist()
    )
