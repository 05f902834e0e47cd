from typing import Any

from django import template
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext, gettext_noop

from navigation.aisles import Aisles
from navigation.tree import Constraint, path_to_url
from navigation.tree.paths import CATEGORY, slug
from shop.catalogue.snapshot import Shelf

register = template.Library()

# The tree cannot import Django, so its own few words are translated as they are shown.
OWN_WORDS = {
    gettext_noop("Brand"),
    gettext_noop("Category"),
    gettext_noop("Department"),
    gettext_noop("Everything else"),
    gettext_noop("Label"),
    gettext_noop("None of these"),
    gettext_noop("Size"),
    gettext_noop("Type"),
}


@register.filter
def worded(label: str) -> str:
    return gettext(label) if label in OWN_WORDS else label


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
