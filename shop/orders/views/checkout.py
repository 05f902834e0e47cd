from collections.abc import Sequence
from datetime import datetime

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRedirect

from shop.accounts.models import household_of
from shop.cart.visit import Visit
from shop.core.statements import statement
from shop.core.views import refusal_as_error
from shop.delivery.models import Method, Slot
from shop.delivery.slots import Opening, openings
from shop.orders.checkout import place_order, preview_checkout
from shop.orders.forms import CheckoutForm
from shop.orders.models import Order, Status


@login_required
@never_cache
def checkout(request: HttpRequest) -> HttpResponse:
    household, visit = household_of(request), Visit.of(request)
    if visit.is_preview:
        messages.error(request, _("Leave the preview to order, at today's prices."))
        return redirect("cart")
    form = CheckoutForm(request.POST or None, household)
    if form.is_valid():
        with refusal_as_error(form):
            order = place_order(household, form.checkout(), visit.now)
            # A checkout that is sent again finds its order, whatever has become of it.
            if order.placed_at != visit.now:
                text = _("This order had been placed already. Nothing was ordered twice.")
                messages.warning(request, text)
            else:
                messages.success(request, _("Thank you. Your order is confirmed."))
            return redirect(order)
    partial = getattr(request, "htmx", False)
    if visit.cart is None or not visit.contents.quantities:
        return HttpResponseClientRedirect(reverse("cart")) if partial else redirect("cart")

    slots = openings(visit.now)
    free = [opening for opening in slots if opening.places_left]
    booked = _last_and_open_orders(household.pk, visit.now)
    key = request.POST.get("slot") or request.GET.get("slot")
    # After a refusal the shopper chooses again: no other slot is picked for them.
    chosen = (
        next((each for each in free if each.key == key), None)
        if key
        else _usual(free, booked[0].slot if booked else None)
    )
    context = {
        "form": form,
        "slots": slots,
        "chosen": chosen,
        "preview": preview_checkout(visit.cart, visit.contents, chosen),
        "open_order": next((each for each in booked if each.can_change(visit.now)), None),
    }
    return render(request, "orders/summary.html" if partial else "orders/checkout.html", context)


@statement
def _last_and_open_orders(household_id: int, now: datetime) -> QuerySet[Order]:
    """Newest first."""
    booked = Order.objects.filter(household=household_id).exclude(slot=None)
    is_open = Q(status=Status.CONFIRMED, cutoff_at__gt=now)
    return booked.filter(Q(pk=booked.values("pk")[:1]) | is_open).select_related("slot")


def _usual(free: Sequence[Opening], last: Slot | None) -> Opening | None:
    """The next slot like the household's last one, else the next delivery."""

    def likeness(opening: Opening) -> tuple[bool, bool]:
        if last is None:
            return opening.method == Method.DELIVERY, False
        then, now = (f"{timezone.localtime(each.starts_at):%a%H%M}" for each in (last, opening))
        return opening.method == last.method, then == now and opening.starts_at != last.starts_at

    return max(free, key=likeness, default=None)
