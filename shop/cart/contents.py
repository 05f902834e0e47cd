"""A cart as it stands now: priced, and checked against stock."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import F, QuerySet
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from shop.cart.models import Cart
from shop.catalogue.display import quantity_label, unit_price_label
from shop.catalogue.models import Product
from shop.catalogue.screen import Screen, Warnings
from shop.catalogue.stock import shortage
from shop.core.current import format_money
from shop.core.statements import statement
from shop.pricing.arithmetic import divide
from shop.pricing.quote import PricedLine, Quote
from shop.pricing.terms import MULTIBUYS, PRODUCT_KINDS, Offer
from shop.promotions.till import Till
from shop.promotions.wording import headline


@dataclass(frozen=True, slots=True)
class Item:
    product: Product
    priced: PricedLine
    # Why it cannot be ordered like this, if it cannot.
    problem: str
    warning: Warnings

    @property
    def quantity_label(self) -> str:
        return quantity_label(self.priced.line.quantity, self.product.sold_by)

    @property
    def was(self) -> int | None:
        return self.priced.spend + self.priced.saving if self.priced.saving else None

    @property
    def unit_price_label(self) -> str:
        """As on its tile or, with a multibuy, at the price that the line comes to."""
        line, offers = self.priced.line, [share.offer for share in self.priced.product_shares]
        if any(offer.kind in MULTIBUYS for offer in offers):
            price = divide(self.priced.spend, line.quantity)
        else:
            price = line.price - sum(line.cut(offer, line.per) for offer in offers)
        return unit_price_label(price, self.product.size, self.product.sold_by)


@dataclass(frozen=True, slots=True)
class CodeNote:
    code: str
    # Why it takes nothing off, if it does not.
    problem: str


@dataclass(frozen=True, slots=True)
class Goal:
    """A basket or delivery offer that more shopping would earn."""

    offer: Offer
    spend: int

    @property
    def text(self) -> str:
        words = {
            "more": format_money(self.offer.min_spend - self.spend),
            "offer": headline(self.offer),
        }
        return _("%(offer)s: spend %(more)s more") % words


@dataclass(frozen=True)
class Contents:
    till: Till
    quantities: dict[Product, int]
    codes: Sequence[str] = ()
    # Without one, nothing is warned of.
    screen: Screen | None = None

    @classmethod
    def of(cls, cart: Cart | None, till: Till, screen: Screen | None = None) -> "Contents":
        if cart is None:
            return cls(till, {})
        quantities = {product: product.in_cart for product in _products_in(cart.pk)}
        return cls(till, quantities, cart.codes, screen)

    @cached_property
    def by_id(self) -> dict[int, int]:
        return {product.pk: quantity for product, quantity in self.quantities.items()}

    @cached_property
    def quote(self) -> Quote:
        """Before delivery."""
        return self.till.quote(self.quantities, self.codes)

    def with_delivery(self, fee: int) -> Quote:
        return self.till.total([priced.line for priced in self.quote.lines], fee)

    @cached_property
    def items(self) -> list[Item]:
        return [
            Item(
                product,
                priced,
                shortage(product, priced.line.quantity),
                self.screen.warnings(product) if self.screen else Warnings(),
            )
            for product, priced in zip(self.quantities, self.quote.lines, strict=True)
        ]

    @property
    def count(self) -> int:
        return sum(1 if product.weighed else amount for product, amount in self.quantities.items())

    @property
    def min_age(self) -> int:
        return max((product.min_age or 0 for product in self.quantities), default=0)

    @property
    def below_minimum(self) -> int:
        return max(0, self.till.shop.minimum_order - self.quote.subtotal)

    @property
    def code_notes(self) -> list[CodeNote]:
        # Any fee will do to see whether a delivery code would waive it.
        working = {offer.code for offer in self.with_delivery(1).offers} if self.codes else set()
        return [
            CodeNote(code, "" if code in working else self._why_idle(code)) for code in self.codes
        ]

    @property
    def goals(self) -> list[Goal]:
        """The nearest threshold of each kind among the shop-wide offers that anyone can have."""
        ahead = [
            campaign.offer
            for campaign in self.till.book.shop_wide()
            if campaign.offer.min_spend > self.quote.spend and self.till.is_open(campaign)
        ]
        nearest: dict[str, Goal] = {}
        for offer in sorted(ahead, key=lambda offer: offer.min_spend):
            nearest.setdefault(offer.kind, Goal(offer, self.quote.spend))
        return list(nearest.values())

    def _why_idle(self, code: str) -> str:
        if problem := self.till.code_problem(code):
            return problem
        offer = self.till.book.by_code[code].offer
        lines = [each for each in self.quote.lines if offer in each.line.offers]
        spend = (
            self.quote.subtotal
            if offer.kind in PRODUCT_KINDS
            else sum(each.spend for each in lines)
        )
        if lines and offer.min_spend > spend:
            return _("It needs a spend of %s.") % format_money(offer.min_spend)
        return _("It does not apply to this cart, or another offer saves you more.")


@statement
def _products_in(cart_id: int) -> QuerySet[Any]:
    products = Product.objects.for_pricing().filter(cart_lines__cart=cart_id)
    return products.annotate(in_cart=F("cart_lines__quantity")).order_by("cart_lines__pk")
