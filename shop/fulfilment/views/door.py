from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from shop.core.errors import Refusal
from shop.core.views import refusal_as_message
from shop.fulfilment.access import HAND_OVER, REFUND, staff_of, staff_page
from shop.fulfilment.door import fail_order, hand_over
from shop.fulfilment.forms import DoorForm, FailureForm
from shop.fulfilment.views.picking import shop_order
from shop.orders.models import OPEN, Status
from shop.orders.supplies import items_of
from shop.payments.bills import Bill
from shop.payments.settling import Tender, record_payment


@staff_page(HAND_OVER, REFUND)
def order(request: HttpRequest, pk: int) -> HttpResponse:
    """The door while the order is open, and its receipt once it has been handed over."""
    order = shop_order(pk)
    context = {
        "order": order,
        "is_open": order.status in OPEN,
        "items": items_of(order).values(),
        "bill": Bill(order) if order.status == Status.COMPLETED else None,
        "form": DoorForm(None),
    }
    return render(request, "fulfilment/order.html", context)


@staff_page(HAND_OVER)
@require_POST
def complete(request: HttpRequest, pk: int) -> HttpResponse:
    order, form = shop_order(pk), DoorForm(request.POST)
    with refusal_as_message(request):
        _require_valid(form)
        seen = {name: form.cleaned_data[name] for name in ("total", "age_checked")}
        hand_over(order, form.tender(), staff_of(request), timezone.now(), **seen)
        messages.success(request, _("Order %s has been handed over.") % order.number)
    return redirect("staff_order", pk)


@staff_page(HAND_OVER)
@require_POST
def fail(request: HttpRequest, pk: int) -> HttpResponse:
    order, form = shop_order(pk), FailureForm(request.POST)
    with refusal_as_message(request):
        _require_valid(form)
        fail_order(order, form.cleaned_data["reason"], timezone.now())
    return redirect("staff_order", pk)


@staff_page(HAND_OVER)
@require_POST
def pay(request: HttpRequest, pk: int) -> HttpResponse:
    order, form = shop_order(pk), DoorForm(request.POST)
    form.fields["method"].required = True
    with refusal_as_message(request):
        _require_valid(form)
        tender = Tender(form.cleaned_data["method"], form.cleaned_data["reference"])
        record_payment(order, tender, form.cleaned_data["total"], staff_of(request), timezone.now())
        messages.success(request, _("Order %s is paid.") % order.number)
    return redirect("staff_order", pk)


def _require_valid(form: forms.Form) -> None:
    if errors := [str(error) for each in form.errors.values() for error in each]:
        raise Refusal("invalid", " ".join(errors))
