"""The catalogue as each process keeps it in memory, for search and browsing.

It is checked against the catalogue revision on every request, and only the products that have
changed are read again.
"""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from shop.catalogue.listing import Facts, Listing
from shop.catalogue.models import Category, Product
from shop.catalogue.rows import Rows
from shop.core.caching import Once
from shop.core.current import current_shop

CATALOGUE = "catalogue"
DEFAULT_EMOJI = "\N{SHOPPING TROLLEY}"
TINTS = 8
# Products read or indexed at a time. Python keeps for good what a larger batch would borrow.
BATCH = 5000


@dataclass(frozen=True, slots=True)
class Shelf:
    """A category with what it inherits. `ids` and `names` run from the department down."""

    ids: tuple[int, ...] = ()
    names: tuple[str, ...] = ()
    emojis: tuple[str, ...] = ()
    facts: tuple[Facts, ...] = ()

    @property
    def emoji(self) -> str:
        return self.emojis[-1] if self.emojis else DEFAULT_EMOJI

    @property
    def tint(self) -> int:
        """A department's products share one of the stylesheet's tints."""
        return self.ids[0] % TINTS if self.ids else 0


class Index(Protocol):
    """Something derived from listings that can take in a change row by row."""

    def overlay(self, listings: Mapping[int, Listing], /) -> Self: ...


T = TypeVar("T")
IndexT = TypeVar("IndexT", bound=Index)


@dataclass(frozen=True, eq=False)
class Catalogue:
    """A product's *row* is its position here. Rows are in id order, and new products append."""

    revision: int = 0
    listings: tuple[Listing, ...] = ()
    shelves: Mapping[int | None, Shelf] = field(default_factory=lambda: {None: Shelf()})
    _indexes: dict[Callable[[], Any], Any] = field(default_factory=dict)

    @cached_property
    def rows(self) -> Rows:
        return Rows([listing.id for listing in self.listings])

    @cached_property
    def ids(self) -> NDArray[np.int64]:
        return np.fromiter(self.rows, np.int64, len(self.rows))

    @cached_property
    def type_ids(self) -> NDArray[np.int64]:
        return np.array([listing.type_id for listing in self.listings], dtype=np.int64)

    @cached_property
    def on_sale(self) -> NDArray[np.bool_]:
        return np.array([listing.on_sale for listing in self.listings], dtype=np.bool_)

    @cached_property
    def _type_names(self) -> dict[int, str]:
        return {listing.type_id: listing.type_name for listing in self.listings}

    def type_name(self, type_id: int) -> str:
        """Empty for 0, and for a type that has lost its products since a model was fitted."""
        return self._type_names.get(type_id, "")

    def shelf(self, category_id: int | None) -> Shelf:
        # A category made during this very request is not here yet.
        return self.shelves.get(category_id) or _load_shelves()[category_id]

    def index(self, empty: Callable[[], IndexT]) -> IndexT:
        """The index that starts as `empty()`: built once, then carried from edit to edit."""
        if empty not in self._indexes:
            built = empty()
            for first in range(0, len(self.listings), BATCH):
                built = built.overlay(dict(enumerate(self.listings[first : first + BATCH], first)))
            self._indexes[empty] = built
        index: IndexT = self._indexes[empty]
        return index

    def updated(self, revision: int) -> "Catalogue":
        shelves = _load_shelves()
        listings, changed = list(self.listings), {}
        for listing in _load_listings(self.revision, shelves):
            row = self.rows.get(listing.id, len(listings))
            listings[row : row + 1] = [listing]
            changed[row] = listing
        indexes = {empty: index.overlay(changed) for empty, index in self._indexes.copy().items()}
        return Catalogue(revision, tuple(listings), shelves, indexes)


class _Latest:
    catalogue = Catalogue()
    updating = threading.Lock()
    caches: ClassVar[list[Once[Any]]] = []

    @classmethod
    def replace(cls, catalogue: Catalogue) -> None:
        cls.catalogue = catalogue
        for cache in cls.caches:
            cache.cache_clear()


def catalogue_cache(maxsize: int = 1) -> Callable[[Callable[..., T]], Once[T]]:
    """A cache that each change empties, or its keys would keep old catalogues alive."""

    def decorate(function: Callable[..., T]) -> Once[T]:
        _Latest.caches.append(cached := Once(function, maxsize))
        return cached

    return decorate


def current_catalogue() -> Catalogue:
    revision = current_shop().revision(CATALOGUE)
    if _Latest.catalogue.revision < revision:
        with _Latest.updating:
            if _Latest.catalogue.revision < revision:
                _Latest.replace(_Latest.catalogue.updated(revision))
    return _Latest.catalogue


def forget_catalogue() -> None:
    """For when the database under a running process is replaced."""
    _Latest.replace(Catalogue())


def _load_shelves() -> dict[int | None, Shelf]:
    categories = {
        pk: (parent_id, name, emoji, Facts(tuple(holds), sensitive))
        for pk, parent_id, name, emoji, holds, sensitive in Category.objects.values_list(
            "pk", "parent", "name", "emoji", "holds", "sensitive"
        )
    }
    shelves: dict[int | None, Shelf] = {None: Shelf()}

    def shelf(pk: int | None) -> Shelf:
        if pk is not None and pk not in shelves:
            parent_id, name, emoji, facts = categories[pk]
            above = shelf(parent_id)
            shelves[pk] = Shelf(
                (*above.ids, pk),
                (*above.names, name),
                (*above.emojis, emoji or above.emoji),
                (*above.facts, facts),
            )
        return shelves[pk]

    for pk in categories:
        shelf(pk)
    return shelves


def _load_listings(after: int, shelves: Mapping[int | None, Shelf]) -> list[Listing]:
    changed = Product.objects.filter(revision__gt=after).order_by("pk")
    copies: dict[Any, Any] = {}

    def shared(value: T) -> T:
        """Thousands of products have the same brand, size or facts, and need only one copy."""
        one: T = copies.setdefault((type(value), value), value)
        return one

    return [
        Listing(
            id=row.pk,
            name=row.name,
            sku=row.sku,
            barcode=row.barcode,
            brand=shared(row.brand__name or ""),
            brand_id=shared(row.brand),
            size=shared(row.size),
            # A category newer than `shelves` comes with a newer revision, which reads it again.
            category=(shelf := shelves.get(row.category) or Shelf()).names,
            category_facts=shelf.facts,
            category_id=shared(row.category),
            type_id=shared(row.type or row.mined_type or 0),
            type_name=shared(row.type__name or row.mined_type__name or ""),
            labels=shared(tuple(row.labels)),
            attributes=shared(tuple(sorted(row.attributes.items()))),
            on_sale=row.on_sale,
            facts=shared(
                Facts(
                    tuple(row.holds),
                    row.sensitive,
                    tuple(row.contains),
                    tuple(row.may_contain),
                    row.allergens_complete,
                    bool(row.min_age),
                )
            ),
        )
        for row in changed.values_list(
            *("pk", "name", "sku", "brand", "brand__name", "size", "category"),
            *("labels", "attributes", "on_sale", "barcode"),
            *("type", "type__name", "mined_type", "mined_type__name"),
            *("holds", "sensitive", "contains", "may_contain", "allergens_complete", "min_age"),
            named=True,
        ).iterator(BATCH)
    ]
