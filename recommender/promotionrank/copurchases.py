"""How often product types, and products, are bought together.

Types are indexes. One at or past `CoPurchases.size` is a type with no history: it is bought with
nothing, but still matches itself. `NO_TYPE` is for a product without a type, and matches nothing.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from recommender.arrays import Ints, Mask
from recommender.promotionrank.partners import Counts, Partners
from recommender.promotionrank.settings import DEFAULTS, PromotionRankSettings
from recommender.stored import Stored, are_columns

NO_TYPE = -1


@dataclass(frozen=True)
class CoPurchases(Stored):
    orders: int
    # The paper's n_xc, as the three arrays of a sparse matrix, (size, size).
    counts: NDArray[np.int32]
    columns: NDArray[np.int32]
    starts: NDArray[np.int32]
    of_types: Partners
    of_products: Partners

    def is_coherent(self) -> bool:
        # SciPy trusts these, and would read past their ends.
        return (
            are_columns(self.counts, self.columns)
            and self.starts[-1:].tolist() == [len(self.columns)]
            and bool(self.columns.max(initial=-1) < self.size)
        )

    @classmethod
    def fit(
        cls,
        households: Ints,
        orders: Ints,
        types: Ints,
        products: Ints,
        settings: PromotionRankSettings = DEFAULTS,
    ) -> "CoPurchases":
        """From each order line's household, order, type and product id, (lines,).

        Repeats within an order count once.
        """
        typed = types != NO_TYPE
        baskets = _baskets(orders[typed], types[typed])
        owners = _owners(households[typed], orders[typed])
        together = (baskets.T @ baskets).tocsr()
        return cls(
            orders=baskets.shape[0],
            counts=together.data,
            columns=together.indices,
            starts=together.indptr,
            of_types=Partners.fit(baskets, owners, settings),
            of_products=Partners.fit(
                _baskets(orders, products), _owners(households, orders), settings
            ),
        )

    @classmethod
    def none(cls) -> "CoPurchases":
        nothing = np.zeros(0, np.int64)
        return cls.fit(nothing, nothing, nothing, nothing)

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    def frequency(self, types: Ints) -> Ints:
        """The paper's n_c: how many orders hold each of these types."""
        return self._frequencies[np.minimum(types, self.size)]

    def has_history(self, types: Ints) -> Mask:
        return self.frequency(types) > 0

    def with_every_type(self, types: Ints) -> NDArray[np.int32]:
        """The paper's n_xc, for types c that have a history: (types, size)."""
        return self._together[types].toarray()

    @cached_property
    def _together(self) -> Counts:
        parts = self.counts, self.columns, self.starts
        return sparse.csr_array(parts, shape=(self.size, self.size))

    @cached_property
    def _frequencies(self) -> Ints:
        # The closing zero answers for `NO_TYPE` and for every type past the end.
        return np.append(self._together.diagonal(), 0).astype(np.int64)


def _owners(households: Ints, orders: Ints) -> Ints:
    """The household of each row of `_baskets`, (orders,)."""
    return households[np.unique(orders, return_index=True)[1]]


def _baskets(orders: Ints, items: Ints) -> Counts:
    """1 where an order holds an item, (orders, highest item + 1)."""
    distinct, rows = np.unique(orders, return_inverse=True)
    cells = rows.astype(np.int32), items.astype(np.int32)
    shape = len(distinct), items.max(initial=-1) + 1
    return sparse.csr_array((np.ones(len(rows), np.bool_), cells), shape=shape).astype(np.int32)
