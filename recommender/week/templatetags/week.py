from typing import Any

from django import template

from recommender.advisor import Advisor
from recommender.week import needs
from shop.cart.visit import Visit

register = template.Library()


@register.inclusion_tag("week/week.html")
def your_week(visit: Visit) -> dict[str, Any]:
    advisor = visit.part(Advisor)
    tiles = [need.tile for need in needs.your_week(advisor)]
    return {
        "visit": visit,
        "personal": bool(tiles),
        "tiles": tiles or needs.popular(advisor),
        "catching_up": advisor.is_catching_up,
        "has_history": advisor.knowledge.co_purchases.orders > 0,
    }
