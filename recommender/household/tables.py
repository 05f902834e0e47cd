"""Small helpers for arrays that are keyed by database id."""

from typing import TypeAlias

import numpy as np
from scipy import sparse

from recommender.arrays import Floats, Ints, Mask

Table: TypeAlias = "sparse.csr_array[np.float64]"


def tabulate(rows: Ints, columns: Ints, values: Floats) -> tuple[Ints, Ints, Table]:
    """The sorted distinct row and column ids, and the sum of the values at each pair."""
    row_ids, row = np.unique(rows, return_inverse=True)
    column_ids, column = np.unique(columns, return_inverse=True)
    shape = len(row_ids), len(column_ids)
    return row_ids, column_ids, sparse.csr_array((values, (row, column)), shape=shape)


def locate(sorted_ids: Ints, wanted: Ints) -> tuple[Ints, Mask]:
    """The positions of the wanted ids that are present, and which ones those are."""
    positions = sorted_ids.searchsorted(wanted)
    if not len(sorted_ids):
        return positions[:0], np.zeros(len(wanted), bool)
    found = sorted_ids.take(positions, mode="clip") == wanted
    return positions[found], found


def look_up(sorted_ids: Ints, values: Floats | Ints | Mask, wanted: Ints, default: float) -> Floats:
    positions, found = locate(sorted_ids, wanted)
    result = np.full(len(wanted), default, dtype=np.float64)
    result[found] = values[positions]
    return result


def largest(values: Floats, count: int) -> Ints:
    """The positions of the largest values, largest first; ties go to the earlier."""
    if not 0 < count < len(values) / 4:
        return (-values).argsort(kind="stable")[:count]
    # Far quicker than sorting a whole catalogue.
    contenders = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return contenders[(-values[contenders]).argsort(kind="stable")[:count]]


def grid(rows: Ints, columns: Ints, values: Floats | Mask, shape: tuple[int, int]) -> Floats:
    """The sum of the values at each pair of positions."""
    sums = np.bincount(rows * shape[1] + columns, values, shape[0] * shape[1])
    return sums.astype(np.float64).reshape(shape)


def running_sum(table: Ints | Mask, memory: float) -> Floats:
    """Row t is the sum of the rows up to t, older ones counting less."""
    sums = table.astype(np.float64)
    for row in range(1, len(sums)):
        sums[row] += memory * sums[row - 1]
    return sums


def scale_odds(probabilities: Floats, factors: Floats) -> Floats:
    return probabilities * factors / (1 + probabilities * (factors - 1))
