"""Which product has which key (a word, an attribute's value), kept current row by row."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np
from scipy import sparse

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Incidence(Generic[Key]):
    """`counts[row, columns[key]]` is how often the product in that row has the key.

    Columns are numbered as keys are first seen, which differs between processes, so break ties
    by key and never by column. A key that no product has any more keeps its empty column.
    """

    columns: Mapping[Key, int] = field(default_factory=dict)
    # Five bytes a cell, of which a large catalogue has millions.
    counts: "sparse.csc_array[np.uint8]" = field(
        default_factory=lambda: sparse.csc_array((0, 0), dtype=np.uint8)
    )

    def overlay(self, rows: Mapping[int, Sequence[Key]]) -> "Incidence[Key]":
        """A copy in which these rows are replaced or added."""
        columns = dict(self.columns)
        changed = np.fromiter(rows, np.int32, len(rows))
        new_rows = np.repeat(changed, [len(keys) for keys in rows.values()])
        new_columns = np.array(
            [columns.setdefault(key, len(columns)) for keys in rows.values() for key in keys],
            dtype=np.int32,
        )
        shape = max(self.counts.shape[0], changed.max(initial=-1) + 1), len(columns)
        new = sparse.csc_array((np.ones(len(new_rows), np.uint8), (new_rows, new_columns)), shape)
        is_kept = np.ones(shape[0], np.bool_)
        is_kept[changed] = False
        old = self.counts
        starts = np.pad(old.indptr, (0, shape[1] - old.shape[1]), "edge")
        kept = sparse.csc_array((old.data * is_kept[old.indices], old.indices, starts), shape)
        return Incidence(columns, kept + new)  # a sum leaves out the cells that are zero
