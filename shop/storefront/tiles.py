"""A product as a shopper sees it now, on a page or in the API."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from django.db.models import QuerySet
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from shop.cart.visit import Visit
from shop.catalogue.display import UnitPrice, priced_per, unit_price, unit_price_label
from shop.catalogue.models import Product, ProductQuerySet
from shop.catalogue.screen import Warnings
from shop.catalogue.sizes import Measure
from shop.catalogue.snapshot import Shelf
from shop.core.statements import statement
from shop.pricing.terms import PRODUCT_KINDS, Line, Offer
from shop.storefront.emoji import emoji_for
from shop.storefront.price_tags import PriceTag, price_tag


@dataclass(frozen=True, slots=True)
class Badge:
    offer: Offer
    text: str


@dataclass
class Tile:
    product: Product
    visit: Visit
    # Why it is shown here, and how much of it is suggested.
    reason: str = ""
    suggested: int = 0

    @cached_property
    def shelf(self) -> Shelf:
        return self.visit.till.catalogue.shelf(self.product.category_id)

    @property
    def emoji(self) -> str:
        return emoji_for(self.product.name, self.shelf)

    @cached_property
    def line(self) -> Line:
        """One piece, kg or pound, with its product offers."""
        line = self.visit.till.line(self.product, self.product.per)
        offers = tuple(offer for offer in line.offers if offer.kind in PRODUCT_KINDS)
        return line if offers == line.offers else replace(line, offers=offers)

    @cached_property
    def _tag(self) -> PriceTag | None:
        return price_tag(self.line) if self.line.offers else None

    @property
    def price(self) -> int:
        return self._tag.price if self._tag else self.product.price

    @property
    def was(self) -> int | None:
        return self._tag.was if self._tag else None

    @property
    def details(self) -> str:
        product = self.product
        size = product.size.replace(" ", "\N{NO-BREAK SPACE}")
        age = f"{product.min_age}+" if product.min_age else ""
        brand = product.brand.name if product.brand else ""
        return " \N{MIDDLE DOT} ".join(filter(None, [brand, size, age]))

    @property
    def choice(self) -> str:
        """What a form posts to put the suggested quantity in the cart."""
        return f"{self.product.pk}:{self.suggested}"

    @property
    def per(self) -> str:
        return priced_per(self.product.sold_by)

    @cached_property
    def unit_price(self) -> UnitPrice:
        return unit_price(self.price, self.product.size, self.product.sold_by)

    @property
    def unit_price_label(self) -> str:
        """The price is not said twice where it is that of a kg, a pound or a piece already."""
        if self.per == self.unit_price.per:
            return ""
        if self.unit_price == (self.price, Measure.PIECES):
            return _("each")
        return unit_price_label(self.price, self.product.size, self.product.sold_by)

    @cached_property
    def badges(self) -> list[Badge]:
        offers = {offer.id: offer for offer in self.line.offers}
        return [Badge(offers[pk], text) for pk, text in self._tag.claims] if self._tag else []

    @cached_property
    def warning(self) -> Warnings:
        return self.visit.screen.warnings(self.product)


def load_tiles(
    visit: Visit, product_ids: Iterable[int], source: ProductQuerySet | None = None
) -> Mapping[int, Tile]:
    """Those that are on sale, in the order given."""
    ids = [int(pk) for pk in product_ids]
    if not ids:
        return {}
    found = _on_sale(ids) if source is None else source.filter(on_sale=True, pk__any=ids)
    products = {product.pk: product for product in found}
    return {pk: Tile(products[pk], visit) for pk in ids if pk in products}


@statement
def _on_sale(ids: list[int]) -> QuerySet[Product]:
    return Product.objects.for_pricing().filter(on_sale=True, pk__any=ids)
