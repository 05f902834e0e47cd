"""One search over categories, brands and products, from the catalogue in memory."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from recommender.knowledge import current_knowledge
from recommender.retrieval.text import TooLongError, words
from recommender.search.engine import search_as_guest
from shop.catalogue.models import PATH_SEPARATOR, Brand, Product
from shop.catalogue.snapshot import Catalogue, catalogue_cache, current_catalogue
from shop.core.current import format_money
from shop.promotions.drafts import Scope

MAX_QUERY = 100
MAX_GROUPINGS = 5
MAX_PRODUCTS = 20


@dataclass(frozen=True)
class Grouping:
    """A category or a brand."""

    id: int
    name: str
    # How many are on sale.
    products: int

    @property
    def key(self) -> str:
        return str(self.id)

    @property
    def detail(self) -> str:
        return ngettext("%d product", "%d products", self.products) % self.products


@dataclass(frozen=True)
class Article:
    product: Product

    @property
    def key(self) -> str:
        return self.product.sku

    @property
    def name(self) -> str:
        return self.product.title

    @property
    def detail(self) -> str:
        return format_money(self.product.price) if self.product.on_sale else _("Off sale")


@dataclass(frozen=True)
class Choices:
    categories: list[Grouping]
    brands: list[Grouping]
    products: list[Article]

    def __bool__(self) -> bool:
        return bool(self.categories or self.brands or self.products)

    @property
    def sections(self) -> list[tuple[str, str, Iterable[Grouping | Article]]]:
        """Each with its form field, and what one of its entries is called."""
        return [
            ("categories", _("Category"), self.categories),
            ("brands", _("Brand"), self.brands),
            ("products", _("Product"), self.products),
        ]


def look_up(query: str) -> Choices:
    """Products are found as shoppers find them; one that is off sale, by its SKU."""
    if not (wanted := words(query := query.replace("\0", "").strip()[:MAX_QUERY])):
        return Choices([], [], [])
    knowledge = current_knowledge()
    catalogue = knowledge.catalogue
    try:
        hits = search_as_guest(knowledge, query, MAX_PRODUCTS)
    except TooLongError:
        return Choices([], [], [])
    ids = catalogue.ids[hits.rows].tolist()
    products = Product.objects.select_related("brand")
    found = products.in_bulk(ids)
    listed = dict.fromkeys([*products.filter(sku=query), *(found[pk] for pk in ids)])
    categories, brands = (
        _matching(each.values(), words(hits.corrected) if hits.corrected else [], wanted)
        for each in _groupings(catalogue)
    )
    return Choices(categories, brands, [Article(product) for product in listed])


def chosen(scope: Scope) -> Choices:
    categories, brands = _groupings(current_catalogue())
    products = Product.objects.select_related("brand").filter(pk__in=scope.products)
    return Choices(
        [categories[pk] for pk in sorted(scope.categories)],
        [brands[pk] for pk in sorted(scope.brands)],
        [Article(product) for product in products.order_by("name", "pk")],
    )


def _matching(groupings: Iterable[Grouping], *spellings: list[str]) -> list[Grouping]:
    """Those with a word that starts with each of the query's, largest first."""
    found = [
        each
        for each in groupings
        if any(
            wanted and all(f" {word}" in _searched(each.name) for word in wanted)
            for wanted in spellings
        )
    ]
    return sorted(found, key=lambda each: (-each.products, each.name))[:MAX_GROUPINGS]


@lru_cache(maxsize=1 << 16)
def _searched(name: str) -> str:
    return " ".join(["", *words(name)])


@catalogue_cache()
def _groupings(catalogue: Catalogue) -> tuple[dict[int, Grouping], dict[int, Grouping]]:
    """All categories and all brands, by id."""
    on_sale = [listing for listing in catalogue.listings if listing.on_sale]
    in_category = Counter(pk for each in on_sale for pk in catalogue.shelf(each.category_id).ids)
    of_brand = Counter(listing.brand_id for listing in on_sale)
    categories = {
        pk: Grouping(pk, f" {PATH_SEPARATOR} ".join(shelf.names), in_category[pk])
        for pk, shelf in catalogue.shelves.items()
        if pk is not None
    }
    names = Brand.objects.values_list("pk", "name")
    return categories, {pk: Grouping(pk, name, of_brand[pk]) for pk, name in names}
