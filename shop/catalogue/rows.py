"""Products' rows in the catalogue, by id."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence


class Rows(Mapping[int, int]):
    """The position of each of some ascending ids, in a tenth of a dictionary's memory."""

    def __init__(self, ids: Sequence[int]) -> None:
        self._ids = ids

    def __getitem__(self, pk: int) -> int:
        row = bisect_left(self._ids, pk or 0)  # an unsaved product has None
        if row == len(self._ids) or self._ids[row] != pk:
            raise KeyError(pk)
        return row

    def __iter__(self) -> Iterator[int]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)
