"""Small helpers for arrays that are keyed by database id."""

from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from recommender.arrays import Arrays, Floats, Ints, Mask, UnreadableArraysError

Table: TypeAlias = "sparse.csr_array[np.float64]"


@dataclass(frozen=True)
class Stored:
    """A dataclass of arrays, numbers and its own kind, to and from `recommender.arrays.pack`."""

    MAY_HOLD_NAN: ClassVar[tuple[str, ...]] = ()

    def is_coherent(self) -> bool:
        """Whether the shapes of its arrays agree. It is asked of whatever is read back."""
        return True

    def to_arrays(self, prefix: str = "") -> Arrays:
        arrays: dict[str, Any] = {}
        for name, value in vars(self).items():
            if isinstance(value, Stored):
                arrays |= value.to_arrays(f"{prefix}{name}.")
            else:
                arrays[prefix + name] = np.asarray(value)
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays, prefix: str = "") -> Self:
        values: dict[str, Any] = {}
        for field in fields(cls):
            name = prefix + field.name
            if isinstance(field.type, type) and issubclass(field.type, Stored):
                values[field.name] = field.type.from_arrays(arrays, f"{name}.")
                continue
            array, is_number = arrays.get(name), field.type in (int, float)
            if array is None or array.dtype.kind not in "biuf" or is_number != (array.ndim == 0):
                raise UnreadableArraysError(f"{name} is missing, or is of the wrong kind.")
            if field.name not in cls.MAY_HOLD_NAN and not np.isfinite(array).all():
                raise UnreadableArraysError(f"{name} is not finite.")
            values[field.name] = array.item() if is_number else array
        stored = cls(**values)
        if not stored.is_coherent():
            raise UnreadableArraysError(f"The arrays of this {cls.__name__} do not fit together.")
        return stored


def have_shape(shape: tuple[int, ...], *arrays: NDArray[Any]) -> bool:
    return all(array.shape == shape for array in arrays)


def are_columns(first: NDArray[Any], *others: NDArray[Any]) -> bool:
    """Vectors of one length."""
    return have_shape((len(first),), first, *others)


def have_rows(count: int, first: NDArray[Any], *others: NDArray[Any]) -> bool:
    """Matrices of one shape, with this many rows."""
    return have_shape((count, first.shape[-1]), first, *others)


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


def look_up(sorted_ids: Ints, values: Floats | Ints | Mask, wanted: Ints, default: float) -> Floats:
    positions, found = locate(sorted_ids, wanted)
    result = np.full(len(wanted), default, dtype=np.float64)
    result[found] = values[positions]
    return result


def largest(values: Floats, count: int) -> Ints:
    """The positions of the largest values, largest first; ties go to the earlier."""
    contenders = np.arange(len(values))
    if 0 < count < len(values):  # far quicker than sorting a whole catalogue
        contenders = contenders[values >= np.partition(values, -count)[-count]]
    return contenders[np.argsort(-values[contenders], kind="stable")[:count]]


def grid(rows: Ints, columns: Ints, values: Floats | Mask, shape: tuple[int, int]) -> Floats:
    """The sum of the values at each pair of positions."""
    sums = np.bincount(rows * shape[1] + columns, values, shape[0] * shape[1])
    return sums.astype(np.float64).reshape(shape)


def running_sum(table: Floats | Mask, memory: float) -> Floats:
    """Row t is the sum of the rows before t, older ones counting less. It has one row more."""
    sums = np.zeros((len(table) + 1, *table.shape[1:]))
    for row, values in enumerate(table):
        sums[row + 1] = memory * sums[row] + values
    return sums


def scale_odds(probabilities: Floats, factors: Floats) -> Floats:
    return probabilities * factors / (1 + probabilities * (factors - 1))
