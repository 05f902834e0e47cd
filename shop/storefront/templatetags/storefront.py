from datetime import datetime, timedelta

from django import template
from django.utils.safestring import SafeString

from shop.cart.visit import Visit
from shop.catalogue.display import quantity_label
from shop.catalogue.models import Product
from shop.catalogue.snapshot import current_catalogue
from shop.storefront.fragments import Picture, ShownLine, ShownTile, Stepper, fragment
from shop.storefront.stale import describe
from shop.storefront.tiles import Tile

register = template.Library()
register.filter("quantity", quantity_label)
register.filter("described", describe)


@register.simple_tag
def stepper(visit: Visit, product: Product) -> SafeString:
    return fragment("cart/stepper.html", stepper=Stepper.of(visit, product))


@register.simple_tag
def picture(visit: Visit, product: Product) -> SafeString:
    return fragment("storefront/picture.html", picture=Picture.of(visit, product))


@register.simple_tag
def tile(tile: Tile, correctable: object = False) -> SafeString:
    return fragment("storefront/tile.html", tile=ShownTile.of(tile), correctable=bool(correctable))


@register.simple_tag
def cart_lines(visit: Visit) -> SafeString:
    """Newest first."""
    lines = (ShownLine.of(visit, item) for item in reversed(visit.contents.items))
    return SafeString("".join(fragment("cart/line.html", line=line) for line in lines))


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
