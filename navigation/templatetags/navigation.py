from typing import Any

from django import template
from django.urls import reverse

from navigation.aisles import Aisles
from navigation.tree import Constraint, path_to_url
from navigation.tree.paths import CATEGORY, slug
from shop.cart.visit import Visit
from shop.catalogue.snapshot import Shelf

register = template.Library()


@register.inclusion_tag("navigation/sidebar.html")
def your_aisles(visit: Visit, path: str = "") -> dict[str, Any]:
    aisles = visit.part(Aisles)
    return {
        "doors": aisles.top_doors(),
        "personal": aisles.advisor.fit is not None,
        "current": path.partition("/")[0],
        "root": reverse("aisle"),
    }


@register.filter
def aisle_links(shelf: Shelf) -> list[tuple[str, str]]:
    """The name and address of each category above a product."""
    path = tuple(Constraint(CATEGORY, slug(name)) for name in shelf.names)
    return [
        (name, reverse("aisle", args=[path_to_url(path[:depth])]))
        for depth, name in enumerate(shelf.names, 1)
    ]
