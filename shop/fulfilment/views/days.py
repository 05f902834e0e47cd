"""A day's orders, as the office, the pickers and the driver need them."""

from datetime import date, timedelta
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _

from shop.core.current import current_shop
from shop.fulfilment.access import HAND_OVER, ORDER_JOBS, PICK, staff_page
from shop.fulfilment.forms import DayForm
from shop.fulfilment.rounds import combined_list, orders_on
from shop.orders.models import OPEN, Order


@staff_page(*ORDER_JOBS)
def orders(request: HttpRequest) -> HttpResponse:
    day = _chosen_day(request)
    start, _end = current_shop().days(today := timezone.localdate(), today)
    overdue = Order.objects.filter(status__in=OPEN, slot__starts_at__lt=start)
    oldest = overdue.select_related("slot").order_by("slot__starts_at").first()
    return _render(request, "day", day, orders=orders_on(day), overdue=oldest)


@staff_page(PICK)
def goods(request: HttpRequest) -> HttpResponse:
    day = _chosen_day(request)
    return _render(request, "goods", day, entries=combined_list(day))


@staff_page(HAND_OVER)
def sheet(request: HttpRequest) -> HttpResponse:
    day = _chosen_day(request)
    return _render(request, "sheet", day, orders=orders_on(day))


def _chosen_day(request: HttpRequest) -> date:
    form = DayForm(request.GET or {"day": timezone.localdate()})
    if not form.is_valid():
        messages.error(request, _("That is not a date, so this is today."))
    day: date = form.cleaned_data.get("day", timezone.localdate())
    return day


def _render(request: HttpRequest, page: str, day: date, **context: Any) -> HttpResponse:
    context |= {"day": day, "before": day - timedelta(1), "after": day + timedelta(1)}
    return render(request, f"fulfilment/{page}.html", context | {"now": timezone.now()})
