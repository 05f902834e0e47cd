"""The products at a path, and the ways to split them. None of this depends on demand."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from navigation.tree.attributes import Facet, category_level, name_in_paths
from navigation.tree.facets import Facets, Matrix
from navigation.tree.paths import (
    CATEGORY,
    MAX_DEPTH,
    REMAINDER,
    Constraint,
    Path,
    UnknownPathError,
    path_to_url,
)
from recommender.arrays import Floats, Ints, Mask


class Crumb(NamedTuple):
    label: str
    path: Path

    @property
    def url(self) -> str:
        return path_to_url(self.path)


@dataclass(frozen=True, eq=False)
class Split:
    """A selection's n products in b branches, none empty: by value, then the remainder."""

    attribute: str
    # What every branch's path starts with.
    stem: Path
    facets: list[Facet]  # (b,)
    counts: Ints  # (b,)
    branch_of: Ints  # (n,)

    @cached_property
    def branches(self) -> dict[str, int]:
        return {facet.value: branch for branch, facet in enumerate(self.facets)}

    @cached_property
    def alphabetical(self) -> Ints:
        """Branches by label, ignoring case and accents, with the remainder last."""
        keys = [
            (facet.value == REMAINDER, unicodedata.normalize("NFKD", facet.label.casefold()))
            for facet in self.facets
        ]
        return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)

    @property
    def is_choice(self) -> bool:
        return len(self.facets) > 1 and len(self.stem) < MAX_DEPTH

    def path(self, branch: int) -> Path:
        return (*self.stem, Constraint(self.attribute, self.facets[branch].value))

    def totals(self, weights: Floats) -> Floats:
        """Weights (n,) summed by branch (b,)."""
        return np.bincount(self.branch_of, weights, len(self.facets)).astype(np.float64)

    def heaviest(self, weights: Floats) -> Ints:
        """Each branch's (b,) first product of the greatest weight (n,)."""
        most = np.zeros(len(self.facets))
        np.maximum.at(most, self.branch_of, weights)
        tied = np.flatnonzero(weights == most[self.branch_of])
        first = np.full(len(self.facets), len(weights))
        np.minimum.at(first, self.branch_of[tied], tied)
        return first


@dataclass(frozen=True, eq=False)
class Selection:
    """The n products on sale that meet a path's constraints. A product is an index into `rows`."""

    facets: Facets
    rows: Ints  # (n,) ascending
    breadcrumbs: tuple[Crumb, ...] = ()

    @property
    def path(self) -> Path:
        return self.breadcrumbs[-1].path if self.breadcrumbs else ()

    @cached_property
    def members(self) -> Matrix:
        """(n, columns)"""
        return self.facets.columns.members[self.rows]

    @cached_property
    def counts(self) -> Ints:
        """Products in each column (columns,), with none in the remainders."""
        return np.bincount(self.members.indices, minlength=self.members.shape[1])

    @cached_property
    def categories(self) -> Split:
        """The first level of categories on which the products differ, if there is one.

        Levels that all of them share go into the stem, so no page offers a single category.
        """
        split = self._partition(self.path, CATEGORY)
        while (
            len(split.facets) == 1
            and split.facets[0].value != REMAINDER
            and len(split.stem) < MAX_DEPTH
        ):
            split = self._partition(split.path(0), CATEGORY)
        return split

    @property
    def key(self) -> str:
        """The URL that a category shares with its only child, as the two are one page."""
        return path_to_url(self.categories.stem)

    def split(self, attribute: str) -> Split:
        return self.categories if attribute == CATEGORY else self._partition(self.path, attribute)

    def splitting_attributes(self, categories_first: bool) -> Mask:
        """Which attributes (attributes,) may be offered here, and make two branches or more."""
        columns, categories = self.facets.columns, self.categories
        offered = np.zeros(len(columns.attributes), bool)
        if categories.is_choice:
            offered[columns.attributes[categories.facets[0].attribute]] = True
        if len(categories.stem) < MAX_DEPTH and not (categories_first and offered.any()):
            partial = np.flatnonzero((self.counts > 0) & (self.counts < len(self.rows)))
            differing = columns.attribute_of[partial]
            offered[differing[~columns.is_category[differing]]] = True
        return offered

    def narrow(self, constraint: Constraint) -> tuple["Selection", Ints]:
        """The selection one step on, and which of these products it keeps."""
        path = (*self.path, constraint)
        if constraint.attribute == CATEGORY and self.categories.stem == self.path:
            split = self.categories
        else:
            split = self._partition(self.path, constraint.attribute)
        branch = split.branches.get(constraint.value)
        if branch is None or len(path) > MAX_DEPTH:
            raise UnknownPathError(f"No product is on sale at {path_to_url(path)}.")
        kept = np.flatnonzero(split.branch_of == branch)
        crumb = Crumb(split.facets[branch].label, path)
        return Selection(self.facets, self.rows[kept], (*self.breadcrumbs, crumb)), kept

    def find(self, product_ids: list[int]) -> list[int]:
        """The products with these ids, leaving out those that are not here."""
        row_of = self.facets.row_of
        rows = np.array([row_of[id_] for id_ in product_ids if id_ in row_of], np.int64)
        products = np.searchsorted(self.rows, rows)
        return list(products[self.rows.take(products, mode="clip") == rows].tolist())

    def _partition(self, stem: Path, attribute: str) -> Split:
        """Table 2's `partition`. An attribute that the shop does not use makes no branches."""
        columns = self.facets.columns
        level = sum(step.attribute == CATEGORY for step in stem)
        name = category_level(level) if attribute == CATEGORY else attribute
        number = columns.attributes.get(name)
        if number is None or name_in_paths(name) != attribute:
            return Split(attribute, stem, [], np.zeros(0, np.int64), np.zeros(0, np.int64))
        entries = np.flatnonzero(columns.attribute_of[self.members.indices] == number)
        column_of = np.full(len(self.rows), columns.remainders[number])
        column_of[self._product_of_entry[entries]] = self.members.indices[entries]
        counts = np.bincount(column_of)
        filled = np.flatnonzero(counts)
        facets = [columns.facets[column] for column in filled.tolist()]
        return Split(
            attribute, stem, facets, counts[filled], (np.cumsum(counts > 0) - 1)[column_of]
        )

    @cached_property
    def _product_of_entry(self) -> Ints:
        return np.repeat(np.arange(len(self.rows)), np.diff(self.members.indptr))


@lru_cache(maxsize=1)
def whole_shop(facets: Facets) -> Selection:
    """The root, which every household shares until the catalogue changes."""
    return Selection(facets, np.flatnonzero(facets.on_sale))
