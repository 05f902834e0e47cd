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
    counts: "sparse.csr_array[np.float64]" = field(default_factory=lambda: sparse.csr_array((0, 0)))

    def overlay(self, rows: Mapping[int, Sequence[Key]]) -> "Incidence[Key]":
        """A copy in which these rows are replaced or added."""
        columns = dict(self.columns)
        changed = np.fromiter(rows, np.int64, len(rows))
        new_rows = np.repeat(changed, [len(keys) for keys in rows.values()])
        new_columns = np.array(
            [columns.setdefault(key, len(columns)) for keys in rows.values() for key in keys],
            dtype=np.int64,
        )
        old = self.counts.tocoo()
        kept = ~np.isin(old.row, changed)
        counts = sparse.csr_array(
            (
                np.concatenate([old.data[kept], np.ones(len(new_rows))]),
                (
                    np.concatenate([old.row[kept], new_rows]),
                    np.concatenate([old.col[kept], new_columns]),
                ),
            ),
            shape=(max(self.counts.shape[0], changed.max(initial=-1) + 1), len(columns)),
        )
        return Incidence(columns, counts)
