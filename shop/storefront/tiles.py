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
from shop.core.current import format_money
from shop.core.statements import statement
from shop.pricing.quote import PricedLine, quote
from shop.pricing.terms import PRICE_CUTS, PRODUCT_KINDS, Kind, Line, Offer
from shop.promotions.wording import headline, terms
from shop.storefront.emoji import emoji_for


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
    def priced(self) -> PricedLine:
        return quote([self.line]).lines[0]

    @cached_property
    def price(self) -> int:
        return self.priced.spend if self.line.offers else self.product.price

    @property
    def was(self) -> int | None:
        """Only where a saving may be claimed."""
        return self.price + self.priced.saving if self.line.offers and self.priced.saving else None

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
        """The price cut that is in the price, then the offers that would lower it further."""
        if not self.line.offers:
            return []
        cuts = [share.offer for share in self.priced.product_shares]
        further = [offer for offer in self.line.offers if self._would_save(offer)]
        return [Badge(offer, self._cut_text(offer)) for offer in cuts] + [
            Badge(offer, self._further_text(offer)) for offer in further
        ]

    @cached_property
    def warning(self) -> Warnings:
        return self.visit.screen.warnings(self.product)

    def _cut_text(self, offer: Offer) -> str:
        if not self._overstates(offer):
            return headline(offer)
        return _("Save %s") % format_money(self.priced.saving) if self.was else _("Offer price")

    def _further_text(self, offer: Offer) -> str:
        if offer.kind in PRICE_CUTS and self._overstates(offer):
            price = self.line.price - self.line.cut(offer, self.line.quantity)
            offer = replace(offer, kind=Kind.FIXED_PRICE, amount=price)
        return terms(offer)

    def _overstates(self, cut: Offer) -> bool:
        """Whether its headline counts from a raised price, or takes off more than there is."""
        too_much = cut.kind is Kind.AMOUNT_OFF and cut.amount > self.line.price
        return too_much or self.line.was is not None

    def _would_save(self, offer: Offer) -> bool:
        if offer.kind in PRICE_CUTS:
            return self.line.cut(offer, self.line.quantity) > self.priced.discount
        group = replace(self.line, quantity=offer.buy, offers=(replace(offer, min_spend=0),))
        return quote([group]).discount > self.priced.discount * offer.buy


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
