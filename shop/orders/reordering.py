"""Ordering the same again."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from shop.cart.models import Cart
from shop.cart.services import top_up
from shop.catalogue.models import PRICED_PER, Product
from shop.catalogue.stock import shortage
from shop.catalogue.substitutes import suggest_substitutes
from shop.core.current import format_money
from shop.orders.models import Order
from shop.pricing.arithmetic import divide


@dataclass(frozen=True)
class Change:
    """Something that is not as it was in the old order."""

    product: Product
    message: str
    replacement: Product | None


def reorder(order: Order, cart: Cart) -> list[Change]:
    """Put in the cart all of the order that can be had."""
    top_up(cart, _wanted(order))
    return changes_since(order)


def changes_since(order: Order) -> list[Change]:
    """What is short or dearer now, with a replacement where the shop has a fitting one."""
    paid = {
        line.product_id: (line.price, PRICED_PER[line.sold_by])
        for line in order.lines.all()
        if line.price is not None
    }
    wanted = _wanted(order)
    messages, price_caps = {}, {}
    for product, quantity in wanted.items():
        price, per = paid.get(product.pk, (product.price, product.per))
        then = divide(price * product.per, per)
        if problem := shortage(product, quantity):
            messages[product], price_caps[product] = problem, None
        elif product.price > then:
            words = {
                "product": product.title,
                "now": format_money(product.price),
                "then": format_money(then),
            }
            messages[product] = _("%(product)s is now %(now)s, up from %(then)s.") % words
            price_caps[product] = product.price - 1
    replacements = suggest_substitutes(price_caps, order.household.allergens, exclude=wanted)
    return [Change(product, text, replacements.get(product)) for product, text in messages.items()]


def _wanted(order: Order) -> dict[Product, int]:
    quantities = order.quantities()
    products = Product.objects.select_related("brand").in_bulk(quantities)
    return {products[pk]: quantity for pk, quantity in quantities.items()}
