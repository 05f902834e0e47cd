"""The catalogue as the tree sees it: which product has which value of which attribute."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter

import numpy as np

from navigation.tree.attributes import Facet, facets_of
from navigation.tree.paths import REMAINDER
from recommender.arrays import Ints, Mask, Narrow
from recommender.household.tables import locate
from recommender.incidence import Incidence
from shop.catalogue.listing import Listing


@dataclass(frozen=True, eq=False)
class Columns:
    """The facets in use, sorted, so that equal catalogues number them alike.

    An attribute's columns are adjacent. The last is its remainder, which no entry names.
    """

    facets: list[Facet]  # (columns,)
    # A row's facets are `sizes` entries from `starts` on.
    of_entry: Narrow  # (entries,)
    starts: Ints  # (rows,)
    sizes: Ints  # (rows,)
    attribute_of: Narrow  # (columns,)
    attributes: Mapping[str, int]
    remainders: Ints  # (attributes,) the remainder's column

    @classmethod
    def of(cls, incidence: Incidence[Facet]) -> "Columns":
        counts, used = incidence.counts.tocsr(), np.diff(incidence.counts.indptr).tolist()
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
            facets.append(
                first._replace(
                    value=REMAINDER, label=first.remainder_label, emoji="", is_catch_all=True
                )
            )
        ends = np.array(list(remainders.values()), np.int64)
        attribute_of = np.searchsorted(ends, np.arange(len(facets)))
        return cls(
            facets=facets,
            of_entry=np.array(renumbered, np.int32)[counts.indices],
            starts=counts.indptr[:-1].astype(np.int64),
            sizes=np.diff(counts.indptr).astype(np.int64),
            attribute_of=attribute_of.astype(np.min_scalar_type(len(ends))),
            attributes={attribute: number for number, attribute in enumerate(remainders)},
            remainders=ends,
        )


@dataclass(frozen=True, eq=False)
class Facets:
    """An immutable catalogue. Start from `Facets()` and `overlay` products on it."""

    ids: Ints = field(default_factory=lambda: np.zeros(0, np.int64))  # (rows,) ascending
    on_sale: Mask = field(default_factory=lambda: np.zeros(0, bool))  # (rows,)
    incidence: Incidence[Facet] = field(default_factory=Incidence)
    columns: Columns = field(default_factory=lambda: Columns.of(Incidence()))

    def __len__(self) -> int:
        return len(self.ids)

    def rows_of(self, product_ids: Iterable[int]) -> Ints:
        """Leaving out those that are not on sale."""
        rows, _ = locate(self.ids, np.fromiter(product_ids, np.int64))
        return rows[self.on_sale[rows]]

    def overlay(self, listings: Mapping[int, Listing]) -> "Facets":
        """A copy in which these rows are replaced or added."""
        incidence = self.incidence.overlay({row: facets_of(new) for row, new in listings.items()})
        added = (0, incidence.counts.shape[0] - len(self))
        ids, on_sale = np.pad(self.ids, added), np.pad(self.on_sale, added)
        ids[list(listings)] = [listing.id for listing in listings.values()]
        on_sale[list(listings)] = [listing.on_sale for listing in listings.values()]
        return Facets(ids, on_sale, incidence, Columns.of(incidence))
