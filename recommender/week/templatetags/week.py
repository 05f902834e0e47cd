from typing import Any

from django import template

from recommender.advisor import Advisor
from recommender.week import reasons
from recommender.week.needs import popular, week_of
from shop.cart.visit import Visit
from shop.catalogue.models import Product

register = template.Library()


@register.inclusion_tag("week/week.html")
def your_week(visit: Visit) -> dict[str, Any]:
    advisor, week = visit.part(Advisor), visit.part(week_of)
    tiles = [need.tile for need in week.needs] if week else []
    return {
        "visit": visit,
        "personal": bool(tiles),
        "has_ordered": week is not None,
        "arrival": week and week.arrival,
        "tiles": tiles or popular(advisor),
        "low": [need.tile for need in week.also_low] if week else [],
        "catching_up": advisor.is_catching_up,
        "has_history": advisor.knowledge.co_purchases.orders > 0,
    }


@register.simple_tag
def bought_before(visit: Visit, product: Product) -> str:
    fit = visit.part(Advisor).fit
    if not (fit and fit.has_bought(product.pk)):
        return ""
    entry = int((fit.product_ids == product.pk).argmax())
    return reasons.habit(fit, entry, visit.today.toordinal())


@register.inclusion_tag("week/forgotten.html")
def forgotten_something(visit: Visit) -> dict[str, Any]:
    week = visit.part(week_of) if visit.contents.by_id else None
    return {"visit": visit, "tiles": [need.tile for need in week.forgotten] if week else []}
