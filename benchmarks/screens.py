"""Every address that can be read, filled with the shop's own rows, and the heavy uses of each."""

import re
from collections.abc import Iterator
from datetime import timedelta
from urllib.parse import urlencode

from django.contrib import admin
from django.contrib.admindocs.views import extract_views_from_urlpatterns, simplify_regex
from django.db.models import Count, Model
from django.urls import get_resolver, reverse
from django.utils import timezone

from recommender.results.models import Trial
from shop.accounts.models import Household
from shop.catalogue.models import Product
from shop.orders.models import Order, Status
from shop.promotions.models import Promotion
from shop.recalls.models import Recall

# Whole files are timed as commands.
LEFT_OUT = r"/admin/files/<kind>|/api/v1/staff/exports/|.*logout"


def addresses(household: Household, product: Product, aisle: str) -> list[str]:
    rows = _rows(household, product)
    values = {"sku": product.sku, "url": aisle, "reference": household.reference}
    found = []
    for _, pattern, _, _ in extract_views_from_urlpatterns(get_resolver().url_patterns):
        route = re.sub(r"<\w+:", "<", simplify_regex(pattern))
        row = next((row for start, row in rows.items() if re.match(start, route)), None)
        known = values | dict.fromkeys(["pk", "id", "object_id"], row.pk) if row else values
        path = re.sub(r"<(\w+)>", lambda name, known=known: str(known.get(name[1], "<")), route)
        if "<" not in path and not re.match(LEFT_OUT, route):
            found.append(path)
    return list(dict.fromkeys([*found, *_asked(product, aisle), *_admin_lists(household)]))


def _rows(household: Household, product: Product) -> dict[str, Model | None]:
    """By how an address starts."""
    promotion = Promotion.objects.annotate(size=Count("products")).order_by("-size").first()
    due = Order.objects.filter(status=Status.CONFIRMED).exclude(household=household).first()
    return {
        r"(/api/v1)?/staff/orders/.*(pick|goods|hand-over|fail)": due,
        r"(/api/v1)?/staff/orders|/admin/orders|.*receipt": _handed_over(household),
        r"(/api/v1)?/orders": household.orders.first(),
        r".*/addresses": household.addresses.first(),
        r".*/lists?/<": household.lists.first(),
        r"/products|/admin/catalogue/product/": product,
        r".*/(promotions|results?)/": promotion,
        r"/admin/(phone|accounts/household|navigation)": household,
        r".*/trials?/": Trial.objects.first(),
        r".*/recalls/": Recall.objects.first(),
    } | {_list_of(model): model._default_manager.first() for model in admin.site._registry}


def _handed_over(household: Household) -> Order | None:
    completed = Order.objects.filter(status=Status.COMPLETED)
    return completed.filter(household=household).first() or completed.first()


def _asked(product: Product, aisle: str) -> Iterator[str]:
    today = timezone.localdate()
    month = urlencode({"first_day": today - timedelta(30), "last_day": today})
    for page in ("/search/", "/search/suggestions/", "/api/v1/search/", "/admin/phone/"):
        yield f"{page}?q=cheese"
    yield from (f"/aisles/{aisle}/?sort=price", "/aisles/?sort=price", "/offers/?page=99999")
    yield from ("/api/v1/search/suggestions/?q=che", "/admin/phone/products/?term=cheese")
    yield from ("/admin/promotions/promotion/picker/?q=cheese", "/admin/search/?s=cheese")
    yield from ("/api/v1/products/?page=last", f"/api/v1/navigation/?path={aisle}")
    for page in ("/staff/takings/", "/api/v1/staff/takings/"):
        yield f"{page}?{month}"
    yield from (f"/api/v1/staff/{name}/?day={today}" for name in ("orders", "goods"))
    yield from (f"/staff/{name}?part=all" for name in ("", "goods/", "sheet/"))
    yield f"/staff/recalls/?sku={product.sku}&{month}"


def _admin_lists(household: Household) -> Iterator[str]:
    """Searched, at the last page, and as the choices of another form."""
    for model, screen in admin.site._registry.items():
        if screen.search_fields:
            yield f"{_list_of(model)}?q=cheese"
        if (last := model._default_manager.count() // screen.list_per_page) > 1:
            yield f"{_list_of(model)}?p={last}"
        for name in screen.autocomplete_fields:
            field = {"app_label": model._meta.app_label, "model_name": model._meta.model_name}
            yield "/admin/autocomplete/?" + urlencode(field | {"field_name": name, "term": "c"})
    yield f"{_list_of(Order)}?q={household.reference}"
    yield f"{_list_of(Order)}?status__exact=confirmed"


def _list_of(model: type[Model]) -> str:
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
