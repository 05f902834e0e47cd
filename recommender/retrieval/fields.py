"""An inverted index over one kind of text: product names, or category names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, islice

import numpy as np
from scipy import sparse

from recommender.arrays import Floats
from recommender.incidence import Incidence
from recommender.retrieval.text import stems


@dataclass(frozen=True)
class Field:
    """Texts are looked up by stem, but kept as words so that a correction can be a real word."""

    words: Incidence[str] = field(default_factory=Incidence)
    columns_by_stem: Mapping[str, tuple[int, ...]] = field(default_factory=dict)

    def overlay(self, texts: Mapping[int, Sequence[str]], language: str) -> "Field":
        """A copy in which these texts, each given as its words, are replaced or added."""
        words = self.words.overlay(texts)
        new_words = list(islice(words.columns, len(self.words.columns), None))
        by_stem = dict(self.columns_by_stem)
        for word, stem in zip(new_words, stems(new_words, language), strict=True):
            by_stem[stem] = (*by_stem.get(stem, ()), words.columns[word])
        return Field(words, by_stem)

    def __contains__(self, stem: str) -> bool:
        starts = self._postings.indptr
        return any(starts[c] < starts[c + 1] for c in self.columns_by_stem.get(stem, ()))

    def frequencies(self, stem: str) -> Floats:
        """How often each text has a word with this stem: (texts,)."""
        postings = self._postings
        frequencies = np.zeros(postings.shape[0])
        for column in self.columns_by_stem.get(stem, ()):
            span = slice(postings.indptr[column], postings.indptr[column + 1])
            frequencies[postings.indices[span]] += postings.data[span]
        return frequencies

    @cached_property
    def lengths(self) -> Floats:
        """Words in each text: (texts,)."""
        return self.words.counts.sum(axis=1)

    @cached_property
    def vocabulary(self) -> list[str]:
        """The words that some text has now."""
        return list(compress(self.words.columns, np.diff(self._postings.indptr).tolist()))

    @cached_property
    def _postings(self) -> "sparse.csc_array[np.float64]":
        return self.words.counts.tocsc()
