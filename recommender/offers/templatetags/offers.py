from collections.abc import Sequence
from typing import Any

from django import template

from recommender.advisor import Advisor
from recommender.offers import choosing
from recommender.search.matching import Match
from shop.cart.visit import Visit

register = template.Library()


@register.inclusion_tag("offers/beside_cart.html")
def offers_beside_cart(visit: Visit, listed: Sequence[Match] = ()) -> dict[str, Any]:
    suggestions = choosing.offers_beside_cart(visit.part(Advisor), listed or ())
    return {"visit": visit, "tiles": [suggestion.tile for suggestion in suggestions]}
