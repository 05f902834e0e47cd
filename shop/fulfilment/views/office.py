"""Refunds, unpaid orders and takings."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from shop.core.errors import Refusal
from shop.core.periods import report_file
from shop.core.views import refusal_as_error
from shop.fulfilment.access import HAND_OVER, REFUND, TAKINGS, staff_of, staff_page
from shop.fulfilment.forms import PeriodForm, RefundForm
from shop.fulfilment.views.picking import shop_order
from shop.orders.lifecycle import require_version
from shop.payments.bills import Bill, unpaid_orders
from shop.payments.settling import preview_refund, refund_order
from shop.payments.takings import TABLES, Takings

PAGE_SIZE = 50


@staff_page(REFUND)
def refund(request: HttpRequest, pk: int) -> HttpResponse:
    """Two steps on one page: see what it comes to, then make it."""
    order, preview = shop_order(pk), None
    try:
        bill = Bill(order)
        form = RefundForm(request.POST or None, bill)
        if form.is_valid():
            require_version(order, form.cleaned_data["version"])
    except Refusal as refusal:
        messages.error(request, refusal.message)
        return redirect("staff_order", pk)
    if form.is_valid():
        with refusal_as_error(form):
            preview = preview_refund(bill, form.claim())
            # Only the amount that was shown: the form may have been edited since.
            if request.POST.get("confirm") == str(preview.total):
                by, now = staff_of(request), timezone.now()
                refund_order(order, form.claim(), form.tender(), by, now, version=order.version)
                messages.success(request, _("The refund has been recorded."))
                return redirect("staff_order", pk)
    context = {"order": order, "bill": bill, "form": form, "preview": preview}
    return render(request, "fulfilment/refund.html", context)


@staff_page(HAND_OVER, REFUND)
def unpaid(request: HttpRequest) -> HttpResponse:
    page = Paginator(unpaid_orders(), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "fulfilment/unpaid.html", {"page": page})


@staff_page(TAKINGS)
def takings(request: HttpRequest) -> HttpResponse:
    """With `?csv=TABLE`, that table as a file."""
    today = timezone.localdate()
    form = PeriodForm({"first_day": today, "last_day": today} | request.GET.dict(), label_suffix="")
    context: dict[str, object] = {"form": form}
    if form.is_valid():
        with refusal_as_error(form):
            period = Takings(**form.cleaned_data)
            if (table := request.GET.get("csv", "")) in TABLES:
                return report_file(table, period, TABLES[table](period))
            methods = period.by_method()
            total = sum(row.net for row in methods)
            context |= {"methods": methods, "total": total, "taxes": period.tax_by_day()}
    return render(request, "fulfilment/takings.html", context)
