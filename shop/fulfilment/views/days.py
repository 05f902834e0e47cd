"""A day's orders, as the office, the pickers and the driver need them."""

from datetime import date, timedelta
from typing import Any

from django.contrib import messages
from django.db.models import Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _

from shop.core.current import current_shop
from shop.fulfilment.access import HAND_OVER, ORDER_JOBS, PICK, staff_page
from shop.fulfilment.forms import DayForm
from shop.fulfilment.parts import Parts
from shop.fulfilment.rounds import aisles_on, combined_list, orders_on, slots_on
from shop.orders.models import OPEN, Order

# A day with more is shown in parts.
MOST_ORDERS = 300
MOST_PRODUCTS = 1000


@staff_page(*ORDER_JOBS)
def orders(request: HttpRequest) -> HttpResponse:
    day = _chosen_day(request)
    start, _end = current_shop().days(today := timezone.localdate(), today)
    overdue = Order.objects.filter(status__in=OPEN, slot__starts_at__lt=start)
    oldest = overdue.aggregate(oldest=Min("slot__starts_at"))["oldest"]
    return _render(request, "day", day, **_orders(request, day), overdue=oldest)


@staff_page(PICK)
def goods(request: HttpRequest) -> HttpResponse:
    day = _chosen_day(request)
    parts = Parts(aisles_on(day), MOST_PRODUCTS, request.GET.get("part", ""))
    return _render(request, "goods", day, parts=parts, entries=combined_list(day, parts.condition))


@staff_page(HAND_OVER)
def sheet(request: HttpRequest) -> HttpResponse:
    day = _chosen_day(request)
    return _render(request, "sheet", day, **_orders(request, day))


def _orders(request: HttpRequest, day: date) -> dict[str, Any]:
    parts = Parts(slots_on(day), MOST_ORDERS, request.GET.get("part", ""))
    return {"parts": parts, "orders": orders_on(day).filter(parts.condition)}


def _chosen_day(request: HttpRequest) -> date:
    form = DayForm({"day": request.GET.get("day", timezone.localdate())})
    if not form.is_valid():
        messages.error(request, _("That is not a date, so this is today."))
    day: date = form.cleaned_data.get("day", timezone.localdate())
    return day


def _render(request: HttpRequest, page: str, day: date, **context: Any) -> HttpResponse:
    context |= {"day": day, "before": day - timedelta(1), "after": day + timedelta(1)}
    return render(request, f"fulfilment/{page}.html", context | {"now": timezone.now()})
