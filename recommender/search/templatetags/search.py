from django import template
from django.utils.safestring import SafeString

from recommender.search.matching import Option
from shop.catalogue.display import quantity_label
from shop.storefront.fragments import ShownTile, fragment

register = template.Library()


@register.simple_tag
def option(tile: Option) -> SafeString:
    amount = quantity_label(tile.suggested, tile.product.sold_by)
    if not tile.product.weighed:
        amount = f"{amount} \N{MULTIPLICATION SIGN}" if tile.suggested > 1 else ""
    shown = ShownTile.of(tile)
    return fragment("search/option.html", tile=shown, amount=amount, converted=tile.converted)
