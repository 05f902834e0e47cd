"""The admin's pages for taking an order by phone."""

from contextlib import suppress
from datetime import datetime
from typing import Any
from uuid import uuid4

from django.contrib import messages
from django.contrib.admin.models import ADDITION, LogEntry
from django.db.models import Q, QuerySet
from django.db.models.functions import Length
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.translation import gettext as _

from shop.accounts.models import PRESENT, Household, new_reference
from shop.catalogue.models import Product
from shop.core.admin import admin_page
from shop.core.current import format_money
from shop.core.errors import Refusal
from shop.core.views import refusal_as_error
from shop.delivery.slots import openings
from shop.fulfilment.access import may, staff_of
from shop.orders.models import Order, Status
from shop.phone.forms import CallForm, Lines, describe, lines_of, quantities_in
from shop.phone.ordering import estimate, take_order

MATCHES = 20
HOUSEHOLD_FIELDS = [
    *("reference", "name", "email", "phone"),
    *("aliases__reference", "aliases__phone"),
    "members__email",
    *(f"addresses__{name}" for name in ("recipient", "phone", "street", "postcode")),
]
PRODUCT_FIELDS = ["name", "brand__name", "size", "sku", "barcode"]


def households(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "")
    found = _matching(
        Household.objects.filter(PRESENT).order_by("reference"), HOUSEHOLD_FIELDS, query
    )
    return _page(
        request,
        "households",
        query=query,
        households=found.distinct().prefetch_related("members", "addresses")[:MATCHES],
        new_reference=new_reference(),
    )


def products(request: HttpRequest) -> JsonResponse:
    on_sale = Product.objects.filter(on_sale=True).select_related("brand")
    found = _matching(on_sale, PRODUCT_FIELDS, request.GET.get("term", ""))
    # The shortest names first: "milk" means milk before it means milk chocolate.
    best = found.order_by(Length("name"), "pk")[:MATCHES]
    return JsonResponse({"results": [{"id": each.pk, "text": describe(each)} for each in best]})


def order(request: HttpRequest, pk: int | None = None, reference: str = "") -> HttpResponse:
    """For the household with that id, or for a new one that will have that reference."""
    household = get_object_or_404(Household, pk=pk) if pk else Household(reference=reference)
    now, priced = timezone.now(), None
    past = Order.objects.filter(household=pk).exclude(status=Status.CANCELLED)
    form = CallForm(request.POST or None, household, openings(now), initial={"key": uuid4()})
    lines = Lines(request.POST) if request.POST else lines_of(_start(request, past.first()))
    if lines.is_valid():
        quantities = quantities_in(lines)
        lines = lines_of(quantities)
        if form.is_valid():
            call, agreed = form.call(quantities), form.cleaned_data["total"]
            with refusal_as_error(form):
                if agreed is not None:
                    taken = take_order(call, now, key=form.cleaned_data["key"], total=agreed)
                    return _confirmed(request, taken, now)
            # After a refusal the total is shown if it can be, and the reason is not given twice.
            with suppress(Refusal) if form.errors else refusal_as_error(form):
                priced = estimate(call, now)
    context = {"household": household, "form": form, "lines": lines, "estimate": priced}
    return _page(request, "order", has_ordered=past.exists(), **context)


def _start(request: HttpRequest, last: Order | None) -> dict[Product, int]:
    quantities = last.quantities() if last and "again" in request.GET else {}
    found = Product.objects.in_bulk(quantities)
    return {found[pk]: quantity for pk, quantity in quantities.items()}


def _confirmed(request: HttpRequest, order: Order, now: datetime) -> HttpResponse:
    words = {"number": order.number, "total": format_money(order.total)}
    if order.placed_at == now:
        LogEntry.objects.log_actions(staff_of(request).pk, [order], ADDITION, _("Taken by phone"))
        messages.success(request, _("Order %(number)s is confirmed, at %(total)s.") % words)
    else:
        text = _("Order %(number)s had been placed already, at %(total)s. Nothing was changed.")
        messages.warning(request, text % words)
    if may(request, "orders.view_order"):
        return redirect("admin:orders_order_change", order.pk)
    return redirect("phone")


def _matching(rows: QuerySet[Any], fields: list[str], query: str) -> QuerySet[Any]:
    """Those that have every word in one of the fields."""
    words = query.replace("\0", "").split()[:8]
    each_word = [
        Q(*[(f"{field}__icontains", word) for field in fields], _connector=Q.OR) for word in words
    ]
    return rows.filter(*each_word) if words else rows.none()


def _page(request: HttpRequest, name: str, **context: Any) -> HttpResponse:
    return admin_page(request, f"phone/{name}.html", context | {"title": _("Order by phone")})
