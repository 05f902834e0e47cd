"""What goes into one order: the regulars that can be had, then suggestions up to the cap."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from django.conf import settings
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from shop.accounts.models import Household
from shop.cart.services import MAX_LINES
from shop.catalogue.models import Product
from shop.catalogue.stock import shortage
from shop.orders.received import familiar_products
from shop.pricing.terms import Line
from shop.promotions.till import Till
from shop.standing.models import StandingOrder


class Suggester(Protocol):
    """What the setting STANDING_ORDER_SUGGESTER names."""

    def __call__(self, household: Household, now: datetime) -> Mapping[int, int]:
        """What it will probably need: quantities by product id, likeliest first."""


@dataclass
class Filling:
    lines: dict[Product, Line] = field(default_factory=dict)
    suggested: list[Product] = field(default_factory=list)
    # Why a regular is short or missing, in words.
    left_out: list[str] = field(default_factory=list)

    @property
    def quantities(self) -> dict[int, int]:
        return {product.pk: line.quantity for product, line in self.lines.items()}


def suggestions_for(standing: StandingOrder, now: datetime) -> Mapping[int, int]:
    if standing.cap is None:
        return {}
    suggest: Suggester = import_string(settings.STANDING_ORDER_SUGGESTER)
    return suggest(standing.household, now)


def obstacle(standing: StandingOrder, product: Product, quantity: int) -> str:
    """Why a regular cannot be ordered in full, if it cannot."""
    if product.min_age and not standing.age_confirmed:
        return _("%s needs you to confirm your age.") % product.title
    return shortage(product, quantity)


def fill(
    standing: StandingOrder,
    regulars: Mapping[Product, int],
    suggestions: Mapping[Product, int],
    till: Till,
    fee: int,
) -> Filling:
    """The cap is on the total with delivery. It holds back suggestions, never regulars."""
    filling = Filling()
    for product, quantity in regulars.items():
        if problem := obstacle(standing, product, quantity):
            filling.left_out.append(problem)
        if possible := _possible(standing, product, quantity):
            filling.lines[product] = till.line(product, possible)

    for product in _safe(standing.household, [p for p in suggestions if p not in regulars], till):
        possible = _possible(standing, product, suggestions[product])
        if possible and len(filling.lines) < MAX_LINES:
            line = till.line(product, possible)
            if till.total([*filling.lines.values(), line], fee).total <= (standing.cap or 0):
                filling.lines[product] = line
                filling.suggested.append(product)
    return filling


def _possible(standing: StandingOrder, product: Product, quantity: int) -> int:
    barred = product.min_age and not standing.age_confirmed
    return 0 if barred else min(quantity, product.available)


def _safe(household: Household, products: list[Product], till: Till) -> list[Product]:
    screen = household.screen(till.catalogue)
    familiar = familiar_products(household.pk) if household.allergens else set()
    return [each for each in products if screen.may_add(each, familiar=each.pk in familiar)]
