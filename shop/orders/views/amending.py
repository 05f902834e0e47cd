from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from shop.core.errors import Refusal
from shop.core.views import refusal_as_message
from shop.delivery.slots import openings
from shop.orders.amending import amend_order, preview_amendment
from shop.orders.forms import AmendmentForm
from shop.orders.lifecycle import cancel_order, require_changeable
from shop.orders.views.history import own_order


@login_required
@never_cache
def change(request: HttpRequest, pk: int) -> HttpResponse:
    """Two steps on one page: review the new total, then confirm it."""
    order, now = own_order(request, pk), timezone.now()
    form = AmendmentForm(request.POST or None, order, with_cart="with_cart" in request.GET)
    try:
        require_changeable(order, now, form.seen_version())
    except Refusal as refusal:
        messages.error(request, refusal.message)
        return redirect(order)

    draft = None
    if form.is_valid():
        amendment, total = form.amendment(), form.cleaned_data["total"]
        try:
            draft = preview_amendment(order, amendment, now)
            if "confirm" in request.POST and total is not None:
                amend_order(order, amendment, now, version=order.version, total=total)
                messages.success(request, _("Your order has been changed."))
                return redirect(order)
        except Refusal as refusal:
            form.add_error(None, refusal.message)
    slots = openings(now)
    chosen = next((each for each in slots if each.key == request.POST.get("slot")), None)
    context = {"order": order, "form": form, "draft": draft, "slots": slots, "chosen": chosen}
    return render(request, "orders/change.html", context)


@login_required
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    order = own_order(request, pk)
    with refusal_as_message(request):
        if request.method != "POST":
            require_changeable(order, timezone.now())
            return render(request, "orders/cancel.html", {"order": order})
        cancel_order(order, timezone.now())
        messages.success(request, _("Your order has been cancelled."))
    return redirect(order)
