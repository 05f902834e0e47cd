"""The catalogue as the tree sees it: which product has which value of which attribute."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from typing import TypeAlias

import numpy as np
from scipy import sparse

from navigation.tree.attributes import Facet, facets_of, name_in_paths
from navigation.tree.paths import CATEGORY, REMAINDER
from recommender.arrays import Ints, Mask
from recommender.incidence import Incidence
from shop.catalogue.listing import Listing

Matrix: TypeAlias = "sparse.csr_array[np.float64]"


@dataclass(frozen=True, eq=False)
class Columns:
    """The facets in use, sorted, so that equal catalogues number them alike.

    An attribute's columns are adjacent. The last is its remainder, which `members` leaves empty.
    """

    facets: list[Facet]  # (columns,)
    members: Matrix  # (rows, columns)
    attribute_of: Ints  # (columns,)
    attributes: Mapping[str, int]
    remainders: Ints  # (attributes,) the remainder's column
    is_category: Mask  # (attributes,)

    @classmethod
    def of(cls, incidence: Incidence[Facet]) -> "Columns":
        counts = incidence.counts
        used = np.bincount(counts.indices, minlength=counts.shape[1]).tolist()
        spellings = sorted(facet for facet, column in incidence.columns.items() if used[column])
        facets: list[Facet] = []
        renumbered = [0] * len(used)
        remainders: dict[str, int] = {}
        for attribute, values in groupby(spellings, attrgetter("attribute")):
            for _, alike in groupby(values, attrgetter("value")):
                first, *others = alike
                for spelling in (first, *others):
                    renumbered[incidence.columns[spelling]] = len(facets)
                facets.append(first)
            remainders[attribute] = len(facets)
            facets.append(first._replace(value=REMAINDER, label=first.remainder_label))
        ends = np.array(list(remainders.values()), np.int64)
        return cls(
            facets=facets,
            members=sparse.csr_array(
                (counts.data, np.array(renumbered, np.int64)[counts.indices], counts.indptr),
                shape=(counts.shape[0], len(facets)),
            ),
            attribute_of=np.searchsorted(ends, np.arange(len(facets))),
            attributes={attribute: number for number, attribute in enumerate(remainders)},
            remainders=ends,
            is_category=np.array([name_in_paths(name) == CATEGORY for name in remainders], bool),
        )


@dataclass(frozen=True, eq=False)
class Facets:
    """An immutable catalogue. Start from `Facets()` and `overlay` products on it."""

    ids: Ints = field(default_factory=lambda: np.zeros(0, np.int64))  # (rows,)
    on_sale: Mask = field(default_factory=lambda: np.zeros(0, bool))  # (rows,)
    row_of: Mapping[int, int] = field(default_factory=dict)  # by id, for products on sale
    incidence: Incidence[Facet] = field(default_factory=Incidence)
    columns: Columns = field(default_factory=lambda: Columns.of(Incidence()))

    def __len__(self) -> int:
        return len(self.ids)

    def overlay(self, listings: Mapping[int, Listing]) -> "Facets":
        """A copy in which these rows are replaced or added."""
        incidence = self.incidence.overlay({row: facets_of(new) for row, new in listings.items()})
        added = (0, incidence.counts.shape[0] - len(self))
        ids, on_sale = np.pad(self.ids, added), np.pad(self.on_sale, added)
        ids[list(listings)] = [listing.id for listing in listings.values()]
        on_sale[list(listings)] = [listing.on_sale for listing in listings.values()]
        rows = np.flatnonzero(on_sale)
        row_of = dict(zip(ids[rows].tolist(), rows.tolist(), strict=True))
        return Facets(ids, on_sale, row_of, incidence, Columns.of(incidence))
