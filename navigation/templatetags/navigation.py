from typing import Any

from django import template
from django.http import HttpRequest
from django.urls import reverse

from navigation.aisles import Aisles
from navigation.tree import Constraint, path_to_url
from navigation.tree.paths import CATEGORY, slug
from shop.catalogue.snapshot import Shelf

register = template.Library()


@register.inclusion_tag("navigation/sidebar.html")
def your_aisles(request: HttpRequest, path: str = "") -> dict[str, Any]:
    aisles = Aisles.of(request)
    return {
        "doors": aisles.top_doors(),
        "personal": bool(aisles.served.tree_id),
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
