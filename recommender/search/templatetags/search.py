from django import template
from django.utils.safestring import SafeString

from recommender.search.matching import Match, Option
from shop.catalogue.display import quantity_label
from shop.core.current import format_money
from shop.storefront.fragments import Picture, fragment

register = template.Library()


@register.simple_tag
def options(match: Match, number: str) -> SafeString:
    """A radio button for each. A list has hundreds, which a template's loop is slow to write."""
    name, sure = f"line-{int(number)}", match.sure
    labels = (
        f'<label><input type="radio" name="{name}" value="{tile.choice}"'
        f"{' checked' if tile is sure else ''}>{_described(tile)}</label>"
        for tile in match.tiles
    )
    return SafeString("".join(labels))  # of numbers and rendered templates only


def _described(tile: Option) -> SafeString:
    if tile.product.weighed:
        amount = quantity_label(tile.suggested, tile.product.sold_by)
    else:
        amount = f"{tile.suggested} \N{MULTIPLICATION SIGN}" if tile.suggested > 1 else ""
    return fragment(
        "search/option.html",
        picture=Picture.of(tile.visit, tile.product),
        amount=amount,
        name=tile.product.name,
        details=tile.details,
        price=format_money(tile.price),
        per=tile.per,
        unit_price=tile.unit_price_label,
        deal=tile.badges[0].text if tile.badges else "",
        converted=tile.converted,
        warning=tile.warning,
    )
