"""Every address that the URLconf has, filled with real objects."""

import re
from dataclasses import dataclass

from django.contrib.admindocs.views import simplify_regex
from django.urls import URLResolver, get_resolver, resolve

from tests.api.world import ID

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
IDS = ("pk", "id", "object_id", "order_id", "product_id", "promotion", "content_type_id")


@dataclass(frozen=True)
class Url:
    path: str
    # Whether it names a row.
    has_id: bool
    # An endpoint's own. A page may act on any method, so it is sent all.
    methods: tuple[str, ...]

    @property
    def is_api(self):
        return self.path.startswith("/api/")

    @property
    def is_staffs(self):
        return self.path.startswith(("/admin/", "/staff/", "/api/v1/staff/"))


def every_url(world):
    """A variable with a new name is a `KeyError` here, until it is given values."""
    day = world.owner.household.standing_order.occurrences.first().day
    values = dict.fromkeys(IDS, (ID,)) | {
        "sku": [world.product.sku],
        "code": ["SAVE"],
        "day": [day],
        "reference": [world.owner.household.reference],
        "key": [world.invitation_key],
        "kind": ["products", "customers", "orders", "promotions"],
        "verb": ["pause", "resume", "duplicate", "end", "delete"],
        "app_label": ["accounts"],
        "url": ["category:dairy"],
        "name": ["none"],
    }
    for route, view in dict(_routes(get_resolver())).items():
        paths, names = [route], re.findall(r"<(?:\w+:)?(\w+)>", route)
        for name in names:
            variable = re.compile(rf"<(\w+:)?{name}>")
            paths = [variable.sub(str(value), path) for path in paths for value in values[name]]
        for path in paths:
            resolve(path)
            yield Url(path, not set(names).isdisjoint(IDS), _methods(view))


def _routes(resolver, prefix="/"):
    for entry in resolver.url_patterns:
        route = prefix + simplify_regex(str(entry.pattern)).removeprefix("/")
        if isinstance(entry, URLResolver):
            yield from _routes(entry, route)
        else:
            yield route, entry.callback


def _methods(view):
    if not hasattr(view, "cls"):
        return METHODS
    handled = getattr(view, "actions", None) or dir(view.cls)
    return tuple(method for method in METHODS if method.lower() in handled)
