"""How often product types are bought together.

Types are indexes. One at or past `CoPurchases.size` is a type with no history: it is bought with
nothing, but still matches itself. `NO_TYPE` is for a product without a type, and matches nothing.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from recommender.arrays import Arrays, Ints, Mask
from recommender.promotionrank.settings import PromotionRankSettings

NO_TYPE = -1


@dataclass(frozen=True)
class CoPurchases:
    """`together[c, x]` of the `orders` hold both types. `CoPurchases()` is no history."""

    orders: int = 0
    together: "sparse.csr_array[np.int32]" = field(
        default_factory=lambda: sparse.csr_array(np.zeros((0, 0), np.int32))
    )

    @classmethod
    def fit(cls, orders: Ints, types: Ints) -> "CoPurchases":
        """From each order line's order and type, both (lines,). A type counts once an order."""
        typed = types != NO_TYPE
        distinct, rows = np.unique(orders[typed], return_inverse=True)
        baskets = sparse.csr_array(
            (np.ones(len(rows), np.bool_), (rows.astype(np.int32), types[typed].astype(np.int32))),
            shape=(len(distinct), types.max(initial=NO_TYPE) + 1),
        ).astype(np.int32)
        return cls(len(distinct), (baskets.T @ baskets).tocsr())

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "CoPurchases":
        size = len(arrays["starts"]) - 1
        parts = arrays["counts"], arrays["types"], arrays["starts"]
        return cls(int(arrays["orders"]), sparse.csr_array(parts, shape=(size, size)))

    def to_arrays(self) -> Arrays:
        return {
            "orders": np.array(self.orders),
            "counts": self.together.data,
            "types": self.together.indices,
            "starts": self.together.indptr,
        }

    @property
    def size(self) -> int:
        return self.together.shape[0]

    def frequency(self, types: Ints) -> Ints:
        """The paper's n_c: how many orders hold each of these types."""
        return self._frequencies[np.minimum(types, self.size)]

    def has_history(self, types: Ints) -> Mask:
        return self.frequency(types) > 0

    def with_every_type(self, types: Ints) -> NDArray[np.int32]:
        """The paper's n_xc, for types c that have a history: (types, size)."""
        return self.together[types].toarray()

    def support(self, settings: PromotionRankSettings) -> int:
        """The fewest orders in which a pair must occur to count."""
        return max(settings.min_orders, int(np.ceil(settings.min_support * self.orders)))

    @cached_property
    def _frequencies(self) -> Ints:
        # The closing zero answers for `NO_TYPE` and for every type past the end.
        return np.append(self.together.diagonal(), 0).astype(np.int64)
