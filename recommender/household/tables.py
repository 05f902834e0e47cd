"""Small helpers for arrays that are keyed by database id."""

from dataclasses import dataclass, fields
from typing import Self, TypeAlias

import numpy as np
from scipy import sparse

from recommender.arrays import Arrays, Floats, Ints, Mask, UnreadableArraysError

Table: TypeAlias = "sparse.csr_array[np.float64]"


@dataclass(frozen=True)
class Stored:
    """A dataclass of arrays and numbers that goes to and from `recommender.arrays.pack`."""

    def to_arrays(self) -> Arrays:
        return {name: np.asarray(value) for name, value in vars(self).items()}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        if set(arrays) != {field.name for field in fields(cls)}:
            raise UnreadableArraysError(f"These arrays are not a {cls.__name__}.")
        return cls(
            **{name: array if array.ndim else array.item() for name, array in arrays.items()}
        )


def tabulate(rows: Ints, columns: Ints, values: Floats) -> tuple[Ints, Ints, Table]:
    """The sorted distinct row and column ids, and the sum of the values at each pair."""
    row_ids, row = np.unique(rows, return_inverse=True)
    column_ids, column = np.unique(columns, return_inverse=True)
    shape = len(row_ids), len(column_ids)
    return row_ids, column_ids, sparse.csr_array((values, (row, column)), shape=shape)


def locate(sorted_ids: Ints, wanted: Ints) -> tuple[Ints, Mask]:
    """The positions of the wanted ids that are present, and which ones those are."""
    positions = np.searchsorted(sorted_ids, wanted)
    found = positions < np.searchsorted(sorted_ids, wanted, side="right")
    return positions[found], found


def look_up(sorted_ids: Ints, values: Floats, wanted: Ints, default: float) -> Floats:
    positions, found = locate(sorted_ids, wanted)
    result = np.full(len(wanted), default, dtype=np.float64)
    result[found] = values[positions]
    return result


def largest(values: Floats, count: int) -> Ints:
    """The positions of the largest values, largest first; ties go to the earlier."""
    return np.argsort(-values, kind="stable")[:count]
