"""Array types, and the one format in which fitted arrays are stored."""

import io
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
# Integers in fewer than 64 bits, for what a process keeps millions of.
Narrow: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Arrays: TypeAlias = Mapping[str, NDArray[Any]]


class UnreadableArraysError(ValueError):
    """The bytes are not what `pack` wrote."""


def pack(arrays: Arrays) -> bytes:
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def unpack(data: bytes | memoryview) -> Arrays:
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as archive:
            return {name: np.asarray(array) for name, array in archive.items()}
    except Exception as error:  # one wrong byte in a header can raise nearly anything
        raise UnreadableArraysError(str(error)) from error
