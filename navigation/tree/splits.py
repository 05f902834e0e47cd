"""Table 2's `partition`: a set of products in the branches of one attribute."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from navigation.tree.attributes import Facet
from navigation.tree.paths import MAX_DEPTH, REMAINDER, Constraint, Path
from recommender.arrays import Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class Split:
    """n products in b branches, none empty: by value, then the remainder.

    Every product is in a branch, and one with several values is in several. Entry e puts
    `products[e]` in `branches[e]`.
    """

    attribute: str
    # What every branch's path starts with.
    stem: Path
    size: int  # n
    facets: list[Facet]  # (b,)
    products: Ints  # (e,) ascending within each branch
    branches: Ints  # (e,)

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.branches, minlength=len(self.facets))

    @cached_property
    def homes(self) -> Ints | None:
        """Each product's (n,) branch, unless some product is in several."""
        if len(self.products) != self.size:
            return None
        homes = np.empty(self.size, np.int64)
        homes[self.products] = self.branches
        return homes

    @cached_property
    def by_value(self) -> dict[str, int]:
        return {facet.value: branch for branch, facet in enumerate(self.facets)}

    @cached_property
    def first_members(self) -> Ints:
        return self.heaviest(np.ones(self.size))

    @cached_property
    def catch_alls(self) -> Mask:
        return np.array([facet.is_catch_all for facet in self.facets], bool)

    @cached_property
    def alphabetical(self) -> Ints:
        """Branches by label, ignoring case and accents, with the remainder last."""
        keys = [
            (facet.value == REMAINDER, unicodedata.normalize("NFKD", facet.label.casefold()))
            for facet in self.facets
        ]
        return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)

    @cached_property
    def is_choice(self) -> bool:
        """Whether every branch rules something out, and can be followed."""
        return bool(self.facets) and len(self.stem) < MAX_DEPTH and self.counts.max() < self.size

    @property
    def remainder_share(self) -> float:
        branch = self.by_value.get(REMAINDER)
        return 0.0 if branch is None else float(self.counts[branch] / self.size)

    def path(self, branch: int) -> Path:
        return (*self.stem, Constraint(self.attribute, self.facets[branch].value))

    def members(self, branch: int) -> Ints:
        return self.products[np.flatnonzero(self.branches == branch)]

    def totals(self, weights: Floats) -> Floats:
        """Weights (n,) summed by branch (b,)."""
        if self.homes is None:
            sums = np.bincount(self.branches, weights[self.products], len(self.facets))
        else:
            sums = np.bincount(self.homes, weights, len(self.facets))
        return sums.astype(np.float64)

    def ordered(self, totals: Floats, *, catch_alls_last: bool) -> Ints:
        """Branches from the greatest of their totals (b,) down; equals by value."""
        return np.lexsort((-totals, self.catch_alls & catch_alls_last))

    def first_places(self, order: Ints) -> Ints:
        """For each product (n,), the first place in this order of a branch that holds it."""
        first = np.full(self.size, len(order))
        np.minimum.at(first, self.products, np.argsort(order)[self.branches])
        return first

    def heaviest(self, weights: Floats) -> Ints:
        """Each branch's (b,) first product of the greatest weight (n,)."""
        of_entry = weights[self.products]
        most = np.zeros(len(self.facets))
        np.maximum.at(most, self.branches, of_entry)
        tied = np.flatnonzero(of_entry == most[self.branches])
        first = np.full(len(self.facets), self.size)
        np.minimum.at(first, self.branches[tied], self.products[tied])
        return first
