"""The search index. It never changes, so threads may share it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from recommender.arrays import Floats, Ints, Mask
from recommender.retrieval.codes import Codes
from recommender.retrieval.fields import NO_ROWS, Field, Postings
from recommender.retrieval.scoring import bm25, with_category
from recommender.retrieval.settings import DEFAULTS, RetrievalSettings
from recommender.retrieval.text import words
from recommender.retrieval.traits import Aspect, Trait, traits_of
from recommender.retrieval.wording import general_wording
from shop.catalogue.listing import Listing


@dataclass(frozen=True, eq=False)
class SearchIndex:
    """Start from `SearchIndex()` and `overlay` the catalogue.

    A product that is not on sale keeps its row, with no name, code or category.
    """

    settings: RetrievalSettings = DEFAULTS
    ids: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    codes: Codes = field(default_factory=Codes)
    names: Field = field(default_factory=Field)
    traits: Postings[Trait] = field(default_factory=Postings)
    categories: Postings[tuple[str, ...]] = field(default_factory=Postings)
    # One text for each column of `categories`.
    category_names: Field = field(default_factory=Field)

    def __len__(self) -> int:
        return len(self.ids)

    def overlay(self, listings: Mapping[int, Listing]) -> "SearchIndex":
        """A copy in which these rows are replaced or added."""
        settings, wording = self.settings, general_wording(self.settings)
        sold = {row: listing for row, listing in listings.items() if listing.on_sale}
        blank = dict.fromkeys(listings, ())
        names = {row: _name_words(listing) for row, listing in sold.items()}
        traits = {
            row: traits_of(listing, names[row], wording, us=settings.us_units)
            for row, listing in sold.items()
            if settings.understands
        }
        categories = self.categories.overlay(blank | {row: [sold[row].category] for row in sold})
        ids = np.pad(self.ids, (0, len(categories) - len(self)))
        ids[list(listings)] = [listing.id for listing in listings.values()]
        return SearchIndex(
            settings,
            ids,
            self.codes.overlay(listings),
            self.names.overlay(blank | names, settings.language),
            self.traits.overlay(blank | traits),
            categories,
            self._names_of(categories),
        )

    def in_category(self, root: str) -> Ints:
        """The rows whose category has a word with this stem."""
        names = self.category_names
        columns = {at for form in names.forms(root) for at in names.words.rows(form).tolist()}
        found = [self.categories.rows(self._paths[column]) for column in columns]
        return np.concatenate(found) if found else NO_ROWS

    def bm25(self, root: str, rows: Ints) -> Floats:
        """Equations 2 and 3 for one word: (len(rows),)."""
        in_names = self.names.frequencies(root)
        in_categories = self.category_names.frequencies(root)
        documents = with_category(
            float(np.count_nonzero(in_names)), float(np.count_nonzero(in_categories)), self.settings
        )
        frequencies = with_category(
            in_names.take(rows).astype(np.float64),
            in_categories.take(self._category_columns.take(rows)).astype(np.float64),
            self.settings,
        )
        lengths = self._relative_lengths.take(rows)
        return bm25(frequencies, lengths, documents, self._sold, self.settings)

    def forms(self, root: str) -> list[str]:
        """The catalogue's words with this stem."""
        return self.names.forms(root) + self.category_names.forms(root)

    @cached_property
    def vocabulary(self) -> Mapping[str, int]:
        """Each word, and how many names and categories have it."""
        return Counter(self.names.words.in_use) + Counter(self.category_names.words.in_use)

    @cached_property
    def phrases(self) -> Mapping[str, str]:
        """What can be suggested, each with its words after a space apiece."""
        found = (text for aspect, text in self.traits.in_use if aspect is Aspect.PHRASE)
        return {text: f" {' '.join(words(text))}" for text in found}

    @cached_property
    def extras(self) -> Floats:
        """How many flavours and specialities each product has: (rows,)."""
        incidence = self.traits.incidence
        is_extra = np.array([aspect is Aspect.EXTRA for aspect, _ in incidence.columns], np.uint8)
        return np.asarray(incidence.counts @ is_extra, np.float64)

    @cached_property
    def processed(self) -> Mask:
        """Whether each product is frozen, canned, dried or the like: (rows,)."""
        return self.traits.has_any([each for each in self.traits.in_use if each[0] is Aspect.FORM])

    @cached_property
    def fresh(self) -> Mask:
        """On sale, and not processed: (rows,)."""
        return (self._category_columns >= 0) & ~self.processed

    def _names_of(self, categories: Postings[tuple[str, ...]]) -> Field:
        """`category_names`, brought up to date: a category with nothing on sale has no words."""
        texts = {
            column: words(" ".join(path)) if path in categories.in_use else []
            for path, column in categories.incidence.columns.items()
            if path not in self.categories.in_use or path not in categories.in_use
        }
        return self.category_names.overlay(texts, self.settings.language)

    @cached_property
    def _paths(self) -> list[tuple[str, ...]]:
        """The key of each column of `categories`."""
        return list(self.categories.incidence.columns)

    @cached_property
    def _category_columns(self) -> Ints:
        """Each product's column of `categories`, and -1 if it is not on sale: (rows,)."""
        cells, columns = self.categories.incidence.counts.tocoo(), np.full(len(self), -1)
        columns[cells.row] = cells.col
        return columns

    @cached_property
    def _sold(self) -> int:
        """Equation 2's N."""
        return self.categories.incidence.counts.nnz

    @cached_property
    def _relative_lengths(self) -> Floats:
        """Equation 2's L: (rows,)."""
        return self.names.lengths * self._sold / max(self.names.lengths.sum(), 1)


def _name_words(listing: Listing) -> list[str]:
    """The name and the brand, which many names already hold."""
    name = words(listing.name)
    return name + [word for word in words(listing.brand) if word not in name]
