from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from shop.cart.visit import Visit
from shop.catalogue.display import quantity_label
from shop.catalogue.models import Product
from shop.catalogue.screen import Warnings
from shop.catalogue.snapshot import current_catalogue
from shop.core.current import format_money
from shop.storefront.emoji import emoji_for
from shop.storefront.stale import describe

register = template.Library()
register.filter("quantity", quantity_label)
register.filter("described", describe)


@register.simple_tag
def stepper(visit: Visit, product: Product, suggested: int = 0) -> SafeString:
    """The add button, or minus and plus. A page has dozens, so each is rendered only once."""
    held = visit.contents.by_id.get(product.pk, 0)
    steps = 0 if held else max(1, suggested // product.step)
    quantity = quantity_label(held or steps * product.step, product.sold_by)
    available = product.available > 0
    return _stepper(product.pk, product.title, quantity, steps, available, get_language())


@lru_cache(maxsize=4096)
def _stepper(
    pk: int, title: str, quantity: str, steps: int, available: bool, language: str
) -> SafeString:
    """`quantity` is what the cart holds, or else what the add button's `steps` come to."""
    context = {"id": str(pk), "title": title, "quantity": quantity, "available": available}
    return render_to_string("cart/stepper.html", context | {"steps": steps})


@register.simple_tag
def picture(visit: Visit, product: Product) -> SafeString:
    """Its thumbnail, or an emoji on a tint."""
    shelf = visit.till.catalogue.shelf(product.category_id)
    url = product.thumbnail.url if product.thumbnail else ""
    return _picture(url, emoji_for(product.name, shelf), shelf.tint)


@lru_cache(maxsize=4096)
def _picture(url: str, emoji: str, tint: int) -> SafeString:
    return render_to_string("storefront/picture.html", {"url": url, "emoji": emoji, "tint": tint})


@register.simple_tag
def first_names(product_ids: list[int]) -> str:
    """A line's worth, to know an order by."""
    catalogue = current_catalogue()
    rows = (catalogue.rows[pk] for pk in product_ids[:8] if pk in catalogue.rows)
    return ", ".join(dict.fromkeys(catalogue.listings[row].name for row in rows))


@register.filter
def last_moment(end: datetime) -> datetime:
    """A period's end is exclusive: an offer that ends at midnight is said to end the day before."""
    return end - timedelta(microseconds=1)


class ShownLine(NamedTuple):
    id: int
    title: str
    picture: SafeString
    stepper: SafeString
    unit_price: str
    amount: str
    was: str
    problem: str
    warning: Warnings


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
