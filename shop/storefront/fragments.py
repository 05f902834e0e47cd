"""The small templates of which a page has dozens, rendered once for each look that they take."""

from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from shop.cart.contents import Item
from shop.cart.visit import Visit
from shop.catalogue.display import quantity_label
from shop.catalogue.models import Product
from shop.catalogue.screen import Warnings
from shop.core.current import format_money
from shop.storefront.emoji import emoji_for
from shop.storefront.tiles import Tile


def fragment(template_name: str, **context: Hashable) -> SafeString:
    """The context is the cache's key, so it holds plain values and nothing goes stale."""
    return SafeString(_rendered(template_name, get_language(), **context).decode())


@lru_cache(maxsize=4096)
def _rendered(template_name: str, _language: str, **context: Hashable) -> bytes:
    """As text, its emoji would make each of its characters take four bytes."""
    return render_to_string(template_name, context).encode()


class Picture(NamedTuple):
    """A thumbnail, or an emoji on a tint."""

    url: str
    emoji: str
    tint: int

    @classmethod
    def of(cls, visit: Visit, product: Product) -> "Picture":
        shelf = visit.till.catalogue.shelf(product.category_id)
        url = product.thumbnail.url if product.thumbnail else ""
        return cls(url, emoji_for(product.name, shelf), shelf.tint)


class Stepper(NamedTuple):
    """The add button, or minus and plus."""

    id: str
    title: str
    # What the cart holds, or else what the add button's `steps` come to.
    quantity: str
    steps: int
    available: bool

    @classmethod
    def of(cls, visit: Visit, product: Product, suggested: int = 0) -> "Stepper":
        held = visit.contents.by_id.get(product.pk, 0)
        steps = 0 if held else max(1, suggested // product.step)
        quantity = quantity_label(held or steps * product.step, product.sold_by)
        return cls(str(product.pk), product.title, quantity, steps, product.available > 0)


class ShownTile(NamedTuple):
    name: str
    details: str
    picture: Picture
    stepper: Stepper
    price: str
    per: str
    was: str
    unit_price: str
    badges: tuple[str, ...]
    reason: str
    warning: Warnings

    @classmethod
    def of(cls, tile: Tile) -> "ShownTile":
        return cls(
            name=tile.product.name,
            details=tile.details,
            picture=Picture.of(tile.visit, tile.product),
            stepper=Stepper.of(tile.visit, tile.product, tile.suggested),
            price=format_money(tile.price),
            per=tile.per,
            was=format_money(tile.was) if tile.was else "",
            unit_price=tile.unit_price_label,
            badges=tuple(badge.text for badge in tile.badges),
            reason=tile.reason,
            warning=tile.warning,
        )


class ShownLine(NamedTuple):
    picture: Picture
    stepper: Stepper
    unit_price: str
    amount: str
    was: str
    problem: str
    warning: Warnings

    @classmethod
    def of(cls, visit: Visit, item: Item) -> "ShownLine":
        return cls(
            picture=Picture.of(visit, item.product),
            stepper=Stepper.of(visit, item.product),
            unit_price=item.unit_price_label,
            amount=format_money(item.priced.spend),
            was=format_money(item.was) if item.was else "",
            problem=item.problem,
            warning=item.warning,
        )
