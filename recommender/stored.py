"""Fitted dataclasses as named arrays, and the checks on those that are read back."""

from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Arrays, UnreadableArraysError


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
