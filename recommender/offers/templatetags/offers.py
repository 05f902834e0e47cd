from typing import Any

from django import template

from recommender.offers.board import Board
from recommender.results.recording import note_shown
from shop.cart.visit import Visit

register = template.Library()


@register.inclusion_tag("offers/beside_cart.html")
def offers_beside_cart(visit: Visit) -> dict[str, Any]:
    suggestions = visit.part(Board).beside_cart()
    note_shown((each.badge.offer for each in suggestions), ranked=True)
    if visit.contents.quantities:  # the cart above them then shows its goals
        note_shown((goal.offer for goal in visit.contents.goals), ranked=False)
    return {"visit": visit, "suggestions": suggestions}
