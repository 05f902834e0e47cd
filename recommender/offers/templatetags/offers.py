from typing import Any

from django import template
from django.utils.safestring import SafeString

from recommender.offers.board import Board, Suggestion
from recommender.results.recording import note_shown
from shop.cart.visit import Visit
from shop.storefront.fragments import ShownTile, fragment

register = template.Library()


@register.inclusion_tag("offers/beside_cart.html")
def offers_beside_cart(visit: Visit) -> dict[str, Any]:
    suggestions = visit.part(Board).beside_cart()
    note_shown((each.badge.offer for each in suggestions), ranked=True)
    if visit.contents.quantities:  # the cart above them then shows its goals
        note_shown((goal.offer for goal in visit.contents.goals), ranked=False)
    return {"visit": visit, "suggestions": suggestions}


@register.simple_tag
def offer_tile(suggestion: Suggestion, shape: str) -> SafeString:
    return fragment(
        "offers/tile.html",
        tile=ShownTile.of(suggestion.tile),
        promotion=str(suggestion.badge.offer.id),
        badge=suggestion.badge.text,
        reason=suggestion.reason,
        one_short=bool(suggestion.one_more_saves),
        shape=shape,
    )
