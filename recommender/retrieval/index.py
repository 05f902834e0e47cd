"""The search index. It never changes, so threads may share it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.incidence import Incidence
from recommender.retrieval.fields import Field
from recommender.retrieval.scoring import bm25, with_category
from recommender.retrieval.settings import DEFAULTS, RetrievalSettings
from recommender.retrieval.spelling import near_words
from recommender.retrieval.text import query_words, stems, words
from shop.catalogue.listing import Listing


@dataclass(frozen=True)
class Hits:
    # The best products' rows and their g(z, s), best first.
    rows: Ints
    scores: Floats
    # How many products match, however few were asked for.
    total: int
    # What was searched for instead, if a word was misspelt.
    corrected: str | None


@dataclass(frozen=True)
class _Term:
    """The products that have a word, and what it adds to their BM25. Both are (matches,)."""

    rows: Ints
    weights: Floats


@dataclass(frozen=True)
class SearchIndex:
    """Start from `SearchIndex()` and `overlay` the catalogue.

    A product that is not on sale keeps its row, with no name, SKU or category.
    """

    settings: RetrievalSettings = DEFAULTS
    ids: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    skus: Incidence[str] = field(default_factory=Incidence)
    names: Field = field(default_factory=Field)
    categories: Incidence[tuple[str, ...]] = field(default_factory=Incidence)
    # One text for each column of `categories`.
    category_names: Field = field(default_factory=Field)

    def __len__(self) -> int:
        return len(self.ids)

    def overlay(self, listings: Mapping[int, Listing]) -> "SearchIndex":
        """A copy in which these rows are replaced or added."""
        sold = {row: listing for row, listing in listings.items() if listing.on_sale}
        blank = dict.fromkeys(listings, ())
        skus = self.skus.overlay(blank | {row: _sku_keys(sold[row].sku) for row in sold})
        names = self.names.overlay(
            blank | {row: _name_words(sold[row]) for row in sold}, self.settings.language
        )
        categories = self.categories.overlay(blank | {row: [sold[row].category] for row in sold})
        ids = np.pad(self.ids, (0, skus.counts.shape[0] - len(self)))
        ids[list(listings)] = [listing.id for listing in listings.values()]
        return SearchIndex(
            self.settings, ids, skus, names, categories, self._names_of_categories(categories)
        )

    def search(self, query: str, log_prior: Floats, limit: int) -> Hits:
        """Equation 1, over the products that have any word of the query. Ties go to the lower id.

        `log_prior` is (rows,): the shop's `purchase_prior`, or a household's own.
        Raises `TooLongError` for a query past the limits.
        """
        if len(log_prior) != len(self):
            raise ValueError(f"The prior has {len(log_prior)} rows and the index {len(self)}.")
        if limit < 0:
            raise ValueError("The limit must be zero or more.")
        typed = query_words(query)
        by_sku = self._rows_with_sku(query)
        meant = typed if len(by_sku) else self._correct(typed, log_prior)

        text_scores = np.zeros(len(self))
        for stem in dict.fromkeys(stems(meant, self.settings.language)):
            term = self._term(stem)
            text_scores[term.rows] += term.weights
        scores = log_prior + self.settings.text_weight * text_scores
        found = text_scores > 0
        if len(by_sku):
            found[by_sku] = True
            scores[by_sku] = scores[found].max() + self.settings.text_weight

        rows = np.flatnonzero(found)
        best = self._best(rows, scores, limit)
        return Hits(best, scores[best], len(rows), " ".join(meant) if meant != typed else None)

    def _term(self, stem: str) -> _Term:
        """Equations 2 and 3 for one word."""
        in_names = self.names.frequencies(stem)
        in_categories = self.category_names.frequencies(stem)
        in_own_category = np.asarray(self.categories.counts @ in_categories, np.float64)
        frequencies = with_category(in_names, in_own_category, self.settings)
        names, categories = np.count_nonzero(in_names > 0), np.count_nonzero(in_categories > 0)
        documents = with_category(float(names), float(categories), self.settings)
        rows = np.flatnonzero(frequencies > 0)
        lengths = self._relative_lengths[rows]
        return _Term(rows, bm25(frequencies[rows], lengths, documents, self._sold, self.settings))

    def _correct(self, typed: list[str], log_prior: Floats) -> list[str]:
        """The words, with each that no product has replaced by its likeliest near word.

        That is the one found with most of the query's other words, and then the most bought.
        """
        language = self.settings.language
        unknown = [
            word
            for word, stem in zip(typed, stems(typed, language), strict=True)
            if stem not in self.names and stem not in self.category_names
        ]
        if not unknown:
            return typed

        def rows_with(word: str) -> Ints:
            return self._term(stems([word], language)[0]).rows

        words_matched = np.zeros(len(self))
        for word in set(typed).difference(unknown):
            words_matched[rows_with(word)] += 1

        def likelihood(word: str) -> tuple[float, float]:
            rows = rows_with(word)
            company = words_matched[rows]
            return company.max(), np.exp(log_prior[rows[company == company.max()]]).sum()

        corrections = {}
        for word in unknown[: self.settings.max_corrections]:
            if candidates := near_words(word, self._vocabulary, self.settings):
                corrections[word] = max(candidates, key=likelihood)
                words_matched[rows_with(corrections[word])] += 1
        return [corrections.get(word, word) for word in typed]

    def _rows_with_sku(self, query: str) -> Ints:
        columns = [self.skus.columns[key] for key in _sku_keys(query) if key in self.skus.columns]
        if not columns:
            return np.zeros(0, np.int64)
        return np.flatnonzero(self.skus.counts[:, columns].toarray())

    def _best(self, rows: Ints, scores: Floats, limit: int) -> Ints:
        if limit < len(rows):
            # Sorting every match of a word like "organic" would take most of the search's time.
            rows = rows[scores[rows] >= np.partition(scores[rows], -limit)[-limit]]
        return rows[np.lexsort((self.ids[rows], -scores[rows]))[:limit]]

    def _names_of_categories(self, categories: Incidence[tuple[str, ...]]) -> Field:
        """`category_names`, brought up to date: a category with nothing on sale has no words."""
        paths = list(categories.columns)
        in_use = categories.counts.sum(axis=0) > 0
        was_in_use = self.categories.counts.sum(axis=0) > 0
        changed = [
            column
            for column in range(len(paths))
            if column >= len(was_in_use) or in_use[column] != was_in_use[column]
        ]
        texts = {c: words(" ".join(paths[c])) if in_use[c] else [] for c in changed}
        return self.category_names.overlay(texts, self.settings.language)

    @cached_property
    def _sold(self) -> int:
        """Equation 2's N."""
        return self.categories.counts.nnz

    @cached_property
    def _relative_lengths(self) -> Floats:
        """Equation 2's L: (rows,)."""
        return self.names.lengths * self._sold / max(self.names.lengths.sum(), 1)

    @cached_property
    def _vocabulary(self) -> list[str]:
        return self.names.vocabulary + self.category_names.vocabulary


def _name_words(listing: Listing) -> list[str]:
    """The name and the brand, which many names already hold."""
    name = words(listing.name)
    return name + [word for word in words(listing.brand) if word not in name]


def _sku_keys(text: str) -> list[str]:
    key = text.strip().casefold()
    return [key] if key else []
