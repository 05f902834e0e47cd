from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from shop.core.errors import Refusal
from shop.core.views import refusal_as_error, refusal_as_message
from shop.delivery.slots import openings
from shop.orders.amending import amend_order, preview_amendment
from shop.orders.forms import AmendmentForm
from shop.orders.lifecycle import cancel_order, require_changeable
from shop.orders.substitution import choose_substitutes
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
        with refusal_as_error(form):
            draft = preview_amendment(order, amendment, now)
            if "confirm" in request.POST and total is not None:
                amend_order(order, amendment, now, version=order.version, total=total)
                messages.success(request, _("Your order has been changed."))
                return redirect(order)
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


@login_required
@require_POST
def substitutes(request: HttpRequest, pk: int) -> HttpResponse:
    order = own_order(request, pk)
    shown, ticked = request.POST.getlist("shown"), request.POST.getlist("substitute")
    # A product that was added since the page was served has no tick, and has not been refused.
    products = {each: str(each) in ticked for each in order.quantities() if str(each) in shown}
    with refusal_as_message(request):
        allow = "allow_substitutes" in request.POST
        choose_substitutes(order, timezone.now(), allow=allow, products=products)
        messages.success(request, _("Saved, for this order and your next."))
    return redirect(order)
