from functools import lru_cache
from typing import NamedTuple

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from shop.cart.visit import Visit
from shop.catalogue.display import quantity_label
from shop.catalogue.models import Product
from shop.core.current import format_money

register = template.Library()
register.filter("quantity", quantity_label)


@register.simple_tag
def stepper(visit: Visit, product: Product) -> SafeString:
    """The add button, or minus and plus. A page has dozens, so each is rendered only once."""
    quantity = visit.contents.by_id.get(product.pk, 0)
    label = quantity_label(quantity, product.sold_by) if quantity else ""
    return _stepper(product.pk, product.title, label, product.available > 0, get_language())


@lru_cache(maxsize=4096)
def _stepper(pk: int, title: str, quantity: str, available: bool, language: str) -> SafeString:
    context = {"id": str(pk), "title": title, "quantity": quantity, "available": available}
    return render_to_string("cart/stepper.html", context)


@register.simple_tag
def picture(visit: Visit, product: Product) -> SafeString:
    """Its thumbnail, or its category's emoji on a tint."""
    shelf = visit.till.catalogue.shelf(product.category_id)
    return _picture(product.thumbnail.url if product.thumbnail else "", shelf.emoji, shelf.tint)


@lru_cache(maxsize=4096)
def _picture(url: str, emoji: str, tint: int) -> SafeString:
    return render_to_string("storefront/picture.html", {"url": url, "emoji": emoji, "tint": tint})


class ShownLine(NamedTuple):
    id: int
    title: str
    picture: SafeString
    stepper: SafeString
    unit_price: str
    amount: str
    was: str
    problem: str
    warning: str


@register.simple_tag
def cart_lines(visit: Visit) -> SafeString:
    """Newest first. They stand on every page, so a line is rendered again only when it changes."""
    language = get_language()
    lines = (
        ShownLine(
            id=item.product.pk,
            title=item.product.title,
            picture=picture(visit, item.product),
            stepper=stepper(visit, item.product),
            unit_price=item.unit_price_label,
            amount=format_money(item.priced.spend),
            was=format_money(item.was) if item.was else "",
            problem=item.problem,
            warning=item.warning,
        )
        for item in reversed(visit.contents.items)
    )
    return SafeString("".join(_cart_line(line, language) for line in lines))


@lru_cache(maxsize=4096)
def _cart_line(line: ShownLine, language: str) -> SafeString:
    return render_to_string("cart/line.html", {"line": line})
