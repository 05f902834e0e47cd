from collections.abc import Sequence
from typing import Any

from django import template

from recommender import offers, week
from recommender.advisor import Advisor
from recommender.search import Match
from shop.cart.visit import Visit

register = template.Library()


@register.inclusion_tag("recommender/beside_cart.html")
def offers_beside_cart(visit: Visit, listed: Sequence[Match] = ()) -> dict[str, Any]:
    suggestions = offers.offers_beside_cart(visit.part(Advisor), listed or ())
    return {"visit": visit, "tiles": [suggestion.tile for suggestion in suggestions]}


@register.inclusion_tag("recommender/week.html")
def your_week(visit: Visit) -> dict[str, Any]:
    advisor = visit.part(Advisor)
    tiles = [need.tile for need in week.your_week(advisor)]
    return {
        "visit": visit,
        "personal": bool(tiles),
        "tiles": tiles or week.popular(advisor),
        "catching_up": advisor.is_catching_up,
        "has_history": advisor.knowledge.co_purchases.orders > 0,
    }
