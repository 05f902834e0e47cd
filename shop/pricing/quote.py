"""Lines in, totals out: the calculation behind tile, cart, quote, order and amendment."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from shop.pricing.arithmetic import tax_on
from shop.pricing.basket_offers import apply_basket_discounts, earned
from shop.pricing.product_offers import Units, apply_product_offers
from shop.pricing.terms import PRICE_CUTS, Kind, Line, Offer, Share


@dataclass(frozen=True, slots=True)
class PricedLine:
    line: Line
    product_shares: list[Share]
    basket_shares: list[Share]
    subtotal: int
    # After product offers: what the line shows in the cart.
    spend: int
    discount: int
    # The part of the product offers' discount that may be advertised as a saving.
    saving: int
    tax: int
    total: int

    @property
    def shares(self) -> list[Share]:
        return self.product_shares + self.basket_shares


@dataclass(frozen=True, slots=True)
class Delivery:
    fee: int = 0
    tax_rate: Decimal = Decimal(0)


@dataclass(frozen=True)
class Quote:
    lines: list[PricedLine]
    tax_included: bool
    # What is charged: 0 if an offer waived it.
    delivery_fee: int
    delivery_tax: int
    waiver: Share | None

    @cached_property
    def subtotal(self) -> int:
        return sum(line.subtotal for line in self.lines)

    @cached_property
    def spend(self) -> int:
        return sum(line.spend for line in self.lines)

    @cached_property
    def discount(self) -> int:
        return sum(line.discount for line in self.lines)

    @cached_property
    def basket_shares(self) -> list[Share]:
        """What each basket discount took off in all."""
        amounts: Counter[Offer] = Counter()
        for line in self.lines:
            for share in line.basket_shares:
                amounts[share.offer] += share.amount
        return [Share(offer, amount) for offer, amount in amounts.items()]

    @cached_property
    def saving(self) -> int:
        on_products = sum(line.saving for line in self.lines)
        return on_products + sum(share.amount for share in self.basket_shares)

    @cached_property
    def tax(self) -> int:
        return sum(line.tax for line in self.lines) + self.delivery_tax

    @cached_property
    def total(self) -> int:
        before_tax = self.subtotal - self.discount + self.delivery_fee
        return before_tax if self.tax_included else before_tax + self.tax

    @cached_property
    def offers(self) -> set[Offer]:
        """Those that took something off."""
        used = {share.offer for line in self.lines for share in line.shares}
        return used | {self.waiver.offer} if self.waiver else used


def quote(
    lines: Sequence[Line], *, tax_included: bool = True, delivery: Delivery | None = None
) -> Quote:
    """The priced lines come back in the order given, which has no effect on any amount."""
    delivery = delivery or Delivery()
    positions = sorted(range(len(lines)), key=lambda index: lines[index].product_id)
    ordered = [lines[index] for index in positions]
    all_units = apply_product_offers(ordered)
    product_shares = [units.shares() for units in all_units]
    spend = [
        line.subtotal - sum(share.amount for share in shares)
        for line, shares in zip(ordered, product_shares, strict=True)
    ]
    basket_shares = apply_basket_discounts(ordered, spend)
    priced = {
        position: _price_line(units, on_product, on_basket, tax_included=tax_included)
        for position, units, on_product, on_basket in zip(
            positions, all_units, product_shares, basket_shares, strict=True
        )
    }
    waivers = earned({Kind.FREE_DELIVERY}, ordered, spend) if delivery.fee else {}
    # One without a code first, so that no code is used up for nothing.
    waived_by = min(waivers, key=lambda offer: (bool(offer.code), offer.id), default=None)
    fee = 0 if waived_by else delivery.fee
    return Quote(
        lines=[priced[position] for position in range(len(lines))],
        tax_included=tax_included,
        delivery_fee=fee,
        delivery_tax=tax_on(fee, delivery.tax_rate, included=tax_included),
        waiver=Share(waived_by, delivery.fee) if waived_by else None,
    )


def _price_line(
    units: Units, product_shares: list[Share], basket_shares: list[Share], *, tax_included: bool
) -> PricedLine:
    line, subtotal = units.line, units.line.subtotal
    spend = subtotal - sum(share.amount for share in product_shares)
    net = spend - sum(share.amount for share in basket_shares)
    tax = tax_on(net, line.tax_rate, included=tax_included)
    saving = subtotal - spend
    if line.was is not None:
        cut = sum(share.amount for share in product_shares if share.offer.kind in PRICE_CUTS)
        saving -= min(cut, line.cost(units.left, line.price) - line.cost(units.left, line.was))
    return PricedLine(
        line=line,
        product_shares=product_shares,
        basket_shares=basket_shares,
        subtotal=subtotal,
        spend=spend,
        discount=subtotal - net,
        saving=saving,
        tax=tax,
        total=net if tax_included else net + tax,
    )
