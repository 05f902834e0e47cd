"""The products at a path, and the ways to split them. None of this depends on demand."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from navigation.tree.attributes import among_siblings, category_level, name_in_paths
from navigation.tree.facets import Facets
from navigation.tree.paths import (
    CATEGORY,
    MAX_DEPTH,
    REMAINDER,
    Constraint,
    Path,
    UnknownPathError,
    path_to_url,
)
from navigation.tree.splits import Split
from recommender.arrays import Ints, Narrow

# Steps out of a selection this large are slow enough to remember for all households.
LARGE = 2000
# Product, column and attribute of every facet of every product.
Entries = tuple[Narrow, Narrow, Narrow]


class Crumb(NamedTuple):
    label: str
    path: Path

    @property
    def url(self) -> str:
        return path_to_url(self.path)


@dataclass(frozen=True, eq=False)
class Selection:
    """The n products on sale that meet a path's constraints. A product is an index into `rows`."""

    facets: Facets
    rows: Ints  # (n,) ascending
    breadcrumbs: tuple[Crumb, ...] = ()
    _splits: dict[tuple[Path, str], Split] = field(default_factory=dict)

    @property
    def path(self) -> Path:
        return self.breadcrumbs[-1].path if self.breadcrumbs else ()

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

    @cached_property
    def key(self) -> str:
        """The URL that a category shares with its only child, as the two are one page."""
        return path_to_url(self.categories.stem)

    @cached_property
    def counts(self) -> Narrow:
        """Products in each column (columns,), with none in the remainders."""
        counts = np.bincount(self._entries[1], minlength=len(self.facets.columns.facets))
        return counts.astype(np.min_scalar_type(len(self.rows)))

    @cached_property
    def attributes(self) -> list[str]:
        """Those that any of the products has, as paths name them."""
        table = self.facets.columns
        names, present = list(table.attributes), np.unique(table.attribute_of[self.counts > 0])
        return sorted({name_in_paths(names[number]) for number in present.tolist()})

    def split(self, attribute: str) -> Split:
        return self.categories if attribute == CATEGORY else self._partition(self.path, attribute)

    def narrow(self, constraint: Constraint) -> tuple["Selection", Ints]:
        """The selection one step on, and which of these products it keeps."""
        return (_shared_step if len(self.rows) >= LARGE else Selection._step)(self, constraint)

    def find(self, rows: Ints) -> Ints:
        """The products in these rows, leaving out those that are not here."""
        products = np.searchsorted(self.rows, rows)
        return products[np.flatnonzero(self.rows.take(products, mode="clip") == rows)]

    def _step(self, constraint: Constraint) -> tuple["Selection", Ints]:
        path = (*self.path, constraint)
        split = self._partition(self.path, constraint.attribute)
        branch = split.by_value.get(constraint.value)
        if branch is None or len(path) > MAX_DEPTH:
            raise UnknownPathError(f"No product is on sale at {path_to_url(path)}.")
        kept = split.members(branch)
        crumb = Crumb(split.facets[branch].label, path)
        return Selection(self.facets, self.rows[kept], (*self.breadcrumbs, crumb)), kept

    def _partition(self, stem: Path, attribute: str) -> Split:
        """An attribute that the shop does not use makes no branches."""
        columns = self.facets.columns
        level = sum(step.attribute == CATEGORY for step in stem)
        name = category_level(level) if attribute == CATEGORY else attribute
        if not len(self.rows) or name not in columns.attributes or name_in_paths(name) != attribute:
            return Split(attribute, stem, len(self.rows), [], self.rows[:0], self.rows[:0])
        if (stem, name) not in self._splits:
            products, column_of = self._values(columns.attributes[name])
            is_filled = np.bincount(column_of) > 0
            filled = np.flatnonzero(is_filled)
            facets = among_siblings([columns.facets[column] for column in filled.tolist()])
            branches = np.cumsum(is_filled)[column_of] - 1
            self._splits[stem, name] = Split(
                attribute, stem, len(self.rows), facets, products, branches
            )
        return self._splits[stem, name]

    def _values(self, attribute: int) -> tuple[Ints, Ints]:
        """Product and column of each value of the attribute, with the remainder's after them."""
        products, columns, attributes = self._entries
        stated = np.flatnonzero(attributes == attribute)
        lacking = np.flatnonzero(np.bincount(products[stated], minlength=len(self.rows)) == 0)
        remainder = np.full(len(lacking), self.facets.columns.remainders[attribute])
        return np.append(products[stated], lacking), np.append(columns[stated], remainder)

    @property
    def _entries(self) -> Entries:
        """A large selection is kept for long, and needs these only until its splits are made."""
        return self._read_entries() if len(self.rows) >= LARGE else self._kept_entries

    def _read_entries(self) -> Entries:
        table = self.facets.columns
        starts, sizes = table.starts[self.rows], table.sizes[self.rows]
        entries = np.repeat(starts - np.cumsum(sizes) + sizes, sizes)
        entries += np.arange(len(entries))
        columns = table.of_entry.take(entries)
        products = np.repeat(np.arange(len(self.rows), dtype=np.int32), sizes)
        return products, columns, table.attribute_of.take(columns)

    _kept_entries = cached_property(_read_entries)


_shared_step = lru_cache(maxsize=96)(Selection._step)


@lru_cache(maxsize=1)
def whole_shop(facets: Facets) -> Selection:
    """The root, which every household shares until the catalogue changes."""
    _shared_step.cache_clear()
    return Selection(facets, np.flatnonzero(facets.on_sale))


def select(facets: Facets, path: Path) -> Selection:
    """The products at any path that holds some; else `UnknownPathError`."""
    selection = whole_shop(facets)
    for constraint in path:
        selection, _ = selection.narrow(constraint)
    return selection
