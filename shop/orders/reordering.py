"""Ordering the same again."""

from collections import Counter
from dataclasses import dataclass

from django.utils.translation import gettext as _

from shop.cart.models import Cart
from shop.cart.services import top_up
from shop.catalogue.models import Product
from shop.catalogue.stock import shortage
from shop.catalogue.substitutes import suggest_substitutes
from shop.core.current import format_money
from shop.orders.models import Order
from shop.orders.received import familiar_products
from shop.pricing.quote import quote
from shop.promotions.till import Till


@dataclass(frozen=True)
class Change:
    """Something that is not as it was in the old order."""

    product: Product
    message: str
    replacement: Product | None


def reorder(order: Order, cart: Cart, till: Till) -> list[Change]:
    """Put in the cart all of the order that can be had."""
    top_up(cart, _wanted(order))
    return changes_since(order, till)


def changes_since(order: Order, till: Till) -> list[Change]:
    """What is short or dearer now, with a replacement where the shop has a fitting one."""
    wanted = _wanted(order)
    paid = _paid(order)
    messages, dearer = {}, set()
    for product, priced in zip(wanted, till.quote(wanted).lines, strict=True):
        if problem := shortage(product, wanted[product]):
            messages[product] = problem
        elif priced.spend > (then := paid.get(product.pk, priced.spend)):
            words = {
                "product": product.title,
                "now": format_money(priced.spend),
                "then": format_money(then),
            }
            messages[product] = _("%(product)s now comes to %(now)s, up from %(then)s.") % words
            dearer.add(product)
    household = order.household
    replacements = suggest_substitutes(
        messages,
        household.screen(till.catalogue),
        familiar_ids=familiar_products(household.pk) if messages and household.allergens else (),
        excluded_ids=[product.pk for product in wanted],
        must_be_cheaper=dearer,
    )
    return [Change(product, text, replacements.get(product)) for product, text in messages.items()]


def _wanted(order: Order) -> dict[Product, int]:
    quantities = order.quantities()
    products = Product.objects.for_pricing().in_bulk(quantities)
    return {products[pk]: quantity for pk, quantity in quantities.items()}


def _paid(order: Order) -> Counter[int]:
    """For each product whose price is known, after its product offers."""
    lines = list(order.lines.all())
    unknown = {line.product_id for line in lines if line.price is None}
    paid: Counter[int] = Counter()
    for priced in quote([line.as_confirmed() for line in lines]).lines:
        if priced.line.product_id not in unknown:
            paid[priced.line.product_id] += priced.spend
    return paid
