"""What goes into the calculation."""

from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum

from shop.pricing.arithmetic import divide, percent_of


class Kind(StrEnum):
    PERCENT_OFF = "percent_off"
    AMOUNT_OFF = "amount_off"
    FIXED_PRICE = "fixed_price"
    N_FOR_M = "n_for_m"
    N_FOR_PRICE = "n_for_price"
    BASKET_PERCENT_OFF = "basket_percent_off"
    BASKET_AMOUNT_OFF = "basket_amount_off"
    FREE_DELIVERY = "free_delivery"


PRICE_CUTS = frozenset({Kind.PERCENT_OFF, Kind.AMOUNT_OFF, Kind.FIXED_PRICE})
MULTIBUYS = frozenset({Kind.N_FOR_M, Kind.N_FOR_PRICE})
PRODUCT_KINDS = PRICE_CUTS | MULTIBUYS
BASKET_DISCOUNTS = frozenset({Kind.BASKET_PERCENT_OFF, Kind.BASKET_AMOUNT_OFF})


@dataclass(frozen=True, slots=True)
class Offer:
    """A promotion's terms. Whether it is running, and for what, is settled by the `Book`."""

    id: int
    kind: Kind
    # Renaming an offer does not make it another.
    name: str = field(default="", compare=False)
    percent: Decimal = Decimal(0)
    amount: int = 0
    buy: int = 0
    pay: int = 0
    min_spend: int = 0
    code: str = ""

    def __hash__(self) -> int:
        return self.id


@dataclass(frozen=True, slots=True)
class Line:
    """Units of one product at one price, with the offers that are open to them.

    An amended order has a line for the units it confirmed and another for those added later.
    """

    product_id: int
    price: int
    quantity: int
    # The quantity that the price is for: 1 piece, or so many grams.
    per: int = 1
    tax_rate: Decimal = Decimal(0)
    offers: tuple[Offer, ...] = ()
    # The price that a price cut may be compared with, if lower than `price`.
    was: int | None = None

    @property
    def subtotal(self) -> int:
        return self.cost(self.quantity, self.price)

    def cost(self, quantity: int, price: int) -> int:
        return divide(quantity * price, self.per)

    def cut(self, offer: Offer, quantity: int) -> int:
        """What a price cut takes off that quantity. It is rounded once, and never negative."""
        full = self.cost(quantity, self.price)
        if offer.kind is Kind.PERCENT_OFF:
            return percent_of(full, offer.percent)
        price = offer.amount if offer.kind is Kind.FIXED_PRICE else self.price - offer.amount
        return max(0, full - self.cost(quantity, max(0, price)))


@dataclass(frozen=True, slots=True)
class Share:
    """One offer's discount on one line."""

    offer: Offer
    amount: int
