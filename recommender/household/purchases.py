"""What a household has done, as the household model reads it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import TypeVar

import numpy as np

from recommender.arrays import Floats, Ints, Mask
from shop.catalogue.sizes import Measure, Size

Day = TypeVar("Day", int, Ints)

UNTYPED = 0  # the type id of products that have no type, and so nothing in common
SIZE_LIMIT = 6.0  # a pack further than this from its type's usual one is probably misread


@dataclass(frozen=True)
class Purchases:
    """Parallel arrays, one entry an order line. Ids are the database's.

    Orders come in any sequence, and the lines of each in the sequence in which they were added.
    """

    household_ids: Ints
    order_ids: Ints
    days: Ints  # when it was ordered, as `date.toordinal()`
    arrivals: Ints  # when it came or will come
    product_ids: Ints
    type_ids: Ints  # the same on every line of a product
    packs: Floats
    sizes: Floats  # of one pack; see `relative_sizes`
    prices: Floats  # in any one unit for each product; NaN where unknown
    discounted: Mask

    def __post_init__(self) -> None:
        if any(column.shape != (self.packs.size,) for column in vars(self).values()):
            raise ValueError("Purchases need flat arrays of one length.")
        if not np.all(np.isfinite(self.packs) & (self.packs > 0)):
            raise ValueError("Every line needs a positive, finite number of packs.")

    @classmethod
    def none(cls) -> "Purchases":
        ids, numbers = np.zeros(0, np.int64), np.zeros(0)
        return cls(ids, ids, ids, ids, ids, ids, numbers, numbers, numbers, np.zeros(0, bool))

    @classmethod
    def join(cls, parts: Sequence["Purchases"]) -> "Purchases":
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def __len__(self) -> int:
        return len(self.packs)

    def __getitem__(self, lines: Ints | Mask) -> "Purchases":
        return Purchases(**{name: column[lines] for name, column in vars(self).items()})

    def until(self, today: int) -> "Purchases":
        """The lines ordered up to and including this day."""
        ordered = self.days <= today
        return self if ordered.all() else self[ordered]

    def by_household(self) -> Iterator[tuple[int, "Purchases"]]:
        order = np.argsort(self.household_ids, kind="stable")
        household_ids, starts = np.unique(self.household_ids[order], return_index=True)
        for household_id, lines in zip(household_ids, np.split(order, starts)[1:], strict=True):
            yield int(household_id), self[lines]


@dataclass(frozen=True)
class Corrections:
    """Each time that one household said "Still have some": of which type, and on which day."""

    type_ids: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    days: Ints = field(default_factory=lambda: np.zeros(0, np.int64))

    def until(self, today: int) -> "Corrections":
        return Corrections(self.type_ids[self.days <= today], self.days[self.days <= today])


def week_of(day: Day) -> Day:
    """Weeks start on Monday, as day 1 is one."""
    return (day - 1) // 7


def relative_sizes(type_ids: Ints, sizes: Sequence[Size | None]) -> Floats:
    """Each product's pack over the median of its type's packs in that measure; 1 if unknown."""
    comparable: defaultdict[tuple[int, Measure], dict[int, float]] = defaultdict(dict)
    for row, (type_id, size) in enumerate(zip(type_ids.tolist(), sizes, strict=True)):
        if size and type_id != UNTYPED:
            comparable[type_id, size.measure][row] = float(size.amount)
    ratios = np.ones(len(sizes))
    for amounts in comparable.values():
        ratios[list(amounts)] = np.array(list(amounts.values())) / median(amounts.values())
    return np.clip(ratios, 1 / SIZE_LIMIT, SIZE_LIMIT)
