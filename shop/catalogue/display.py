"""Quantities and unit prices in the words that shoppers read."""

from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from shop.catalogue.models import PRICED_PER, SoldBy
from shop.catalogue.sizes import POUND, QUART, Measure, Size, parse_size
from shop.core.current import current_shop, format_money
from shop.core.models import Shop
from shop.pricing.arithmetic import divide

_COMPARED_PER: dict[tuple[bool, Measure], tuple[Fraction, str]] = {
    (False, Measure.GRAMS): (Fraction(1000), "kg"),
    (False, Measure.MILLILITRES): (Fraction(1000), "l"),
    (True, Measure.GRAMS): (POUND, "lb"),
    (True, Measure.MILLILITRES): (QUART, "qt"),
}
_WEIGHED: dict[str, tuple[Fraction, str]] = {
    SoldBy.WEIGHT: _COMPARED_PER[False, Measure.GRAMS],
    SoldBy.POUND: _COMPARED_PER[True, Measure.GRAMS],
}


def quantity_label(quantity: int, sold_by: str) -> str:
    if sold_by == SoldBy.PIECE:
        return str(quantity)
    if sold_by == SoldBy.WEIGHT and quantity < PRICED_PER[sold_by]:
        return f"{quantity}\N{NO-BREAK SPACE}g"
    amount = round(Decimal(quantity) / PRICED_PER[sold_by], 3).normalize()
    return f"{number_format(amount)}\N{NO-BREAK SPACE}{priced_per(sold_by)}"


def priced_per(sold_by: str) -> str:
    """The unit after the price of weighed goods; empty for pieces."""
    return _WEIGHED[sold_by][1] if sold_by in _WEIGHED else ""


class UnitPrice(NamedTuple):
    amount: int
    per: str


def unit_price(price: int, size: str, sold_by: str) -> UnitPrice:
    """The price per kg, litre or piece, or per pound or quart."""
    ratio, unit = _unit_ratio(size, sold_by, current_shop().units == Shop.Units.US)
    return UnitPrice(divide(price * ratio.numerator, ratio.denominator), unit)


def unit_price_label(price: int, size: str, sold_by: str) -> str:
    amount, unit = unit_price(price, size, sold_by)
    money = format_money(amount)
    return _("%s each") % money if unit == Measure.PIECES else f"{money}/{unit}"


@lru_cache(maxsize=4096)
def _unit_ratio(text: str, sold_by: str, us: bool) -> tuple[Fraction, str]:
    if sold_by in _WEIGHED:
        size = Size(_WEIGHED[sold_by][0], Measure.GRAMS)
    else:
        size = parse_size(text, us=us) or Size(Fraction(1), Measure.PIECES)
    amount, unit = _COMPARED_PER.get((us, size.measure), (Fraction(1), Measure.PIECES.value))
    return amount / size.amount, unit
