from typing import Any

from django import template

from recommender.offers.board import Board
from shop.cart.visit import Visit

register = template.Library()


@register.inclusion_tag("offers/beside_cart.html")
def offers_beside_cart(visit: Visit) -> dict[str, Any]:
    return {"visit": visit, "suggestions": visit.part(Board).beside_cart()}
