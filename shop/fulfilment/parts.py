"""A busy day's lists are shown a slot or an aisle at a time.

Numbered pages would not do: goods leave the list as they are picked, and the next page would skip
as many.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Q

WHOLE = "all"


class Part(NamedTuple):
    key: str
    label: str
    size: int
    condition: Q
    is_done: bool = False


@dataclass(frozen=True)
class Parts:
    every: Sequence[Part]
    # The longest list that is not divided.
    most: int
    asked_for: str

    @property
    def size(self) -> int:
        return sum(part.size for part in self.every)

    @property
    def is_divided(self) -> bool:
        return self.size > self.most and len(self.every) > 1

    @property
    def shown(self) -> Part | None:
        """The one asked for, or else the first with work left. None is the whole day."""
        if self.asked_for == WHOLE or not self.is_divided:
            return None
        return min(self.every, key=lambda part: (part.key != self.asked_for, part.is_done))

    @property
    def condition(self) -> Q:
        return self.shown.condition if self.shown else Q()

    @property
    def following(self) -> Part | None:
        later = self.every[self.every.index(self.shown) + 1 :] if self.shown else ()
        return next(iter(later), None)
