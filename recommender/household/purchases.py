"""Order lines, as the household model reads them."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from recommender.arrays import Floats, Ints

Day = TypeVar("Day", int, Ints)


@dataclass(frozen=True)
class Purchases:
    """Parallel arrays, one entry an order line, in any order. Ids are the database's."""

    household_ids: Ints
    order_ids: Ints
    days: Ints  # date.toordinal()
    product_ids: Ints
    type_ids: Ints  # the same on every line of a product; 0 for no category
    packs: Floats

    def __post_init__(self) -> None:
        if any(column.shape != (self.packs.size,) for column in vars(self).values()):
            raise ValueError("Purchases need flat arrays of one length.")
        if not np.all(np.isfinite(self.packs) & (self.packs > 0)):
            raise ValueError("Every line needs a positive, finite number of packs.")

    def __len__(self) -> int:
        return len(self.packs)

    def until(self, today: int) -> "Purchases":
        """The lines up to and including this day."""
        kept = self.days <= today
        return Purchases(**{name: column[kept] for name, column in vars(self).items()})


def week_of(day: Day) -> Day:
    """Weeks start on Monday, as day 1 is one."""
    return (day - 1) // 7
