from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from shop.core.views import refusal_as_message
from shop.orders.views.history import own_order
from shop.payments.bills import Bill


@login_required
@require_safe
def receipt(request: HttpRequest, pk: int) -> HttpResponse:
    order = own_order(request, pk)
    with refusal_as_message(request):
        return render(request, "payments/receipt_page.html", {"order": order, "bill": Bill(order)})
    return redirect(order)
