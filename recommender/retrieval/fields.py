"""Inverted indexes: which products have a key, and which texts have a word."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Generic, TypeAlias

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Floats, Ints, Mask
from recommender.incidence import Incidence, Key
from recommender.retrieval.text import stem

# A byte a product: whole columns of these are combined in microseconds.
Bytes: TypeAlias = NDArray[np.uint8]
NO_ROWS: Ints = np.zeros(0, np.int64)


@dataclass(frozen=True)
class Postings(Generic[Key]):
    """An `Incidence`, read by key."""

    incidence: Incidence[Key] = field(default_factory=Incidence)

    def overlay(self, rows: Mapping[int, Sequence[Key]]) -> "Postings[Key]":
        return Postings(self.incidence.overlay(rows))

    def __len__(self) -> int:
        return self.incidence.counts.shape[0]

    def rows(self, key: Key) -> Ints:
        if key not in self.incidence.columns:
            return NO_ROWS
        return self.incidence.counts.indices[self._span(key)].astype(np.int64)

    def total(self, keys: Iterable[Key]) -> Bytes:
        """How often each row has these keys, all told: (rows,)."""
        total = np.zeros(len(self), np.uint8)
        for key in filter(self.incidence.columns.__contains__, keys):
            np.add.at(total, self.rows(key), self.incidence.counts.data[self._span(key)])
        return total

    def has_any(self, keys: Sequence[Key]) -> Mask:
        """(rows,)"""
        mask = np.zeros(len(self), np.bool_)
        for key in keys:
            mask[self.rows(key)] = True
        return mask

    @cached_property
    def in_use(self) -> Mapping[Key, int]:
        """The keys that some row has now, and how many rows."""
        sizes = np.diff(self.incidence.counts.indptr).tolist()
        return {key: size for key, size in zip(self.incidence.columns, sizes, strict=True) if size}

    def _span(self, key: Key) -> slice:
        column, starts = self.incidence.columns.get(key), self.incidence.counts.indptr
        return slice(0) if column is None else slice(starts[column], starts[column + 1])


@dataclass(frozen=True)
class Field:
    """Texts are looked up by stem, but kept as words so that a correction can be a real word."""

    words: Postings[str] = field(default_factory=Postings)
    words_by_stem: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def overlay(self, texts: Mapping[int, Sequence[str]], language: str) -> "Field":
        """A copy in which these texts, each given as its words, are replaced or added."""
        words, by_stem = self.words.overlay(texts), dict(self.words_by_stem)
        for word in islice(words.incidence.columns, len(self.words.incidence.columns), None):
            root = stem(word, language)
            by_stem[root] = (*by_stem.get(root, ()), word)
        return Field(words, by_stem)

    def forms(self, root: str) -> list[str]:
        """The words with this stem that some text has now."""
        return [word for word in self.words_by_stem.get(root, ()) if word in self.words.in_use]

    def frequencies(self, root: str) -> Bytes:
        """How often each text has a word with this stem: (texts,)."""
        return self.words.total(self.words_by_stem.get(root, ()))

    @cached_property
    def lengths(self) -> Floats:
        """Words in each text: (texts,)."""
        return self.words.incidence.counts.sum(axis=1).astype(np.float64)
