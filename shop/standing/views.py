from datetime import date

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from shop.accounts.models import household_of
from shop.cart.visit import Visit
from shop.catalogue.models import Product
from shop.core.views import refusal_as_error, refusal_as_message
from shop.delivery.models import Method
from shop.orders.models import OPEN, Status
from shop.standing import schedule
from shop.standing.filling import obstacle
from shop.standing.forms import RegularsForm, TermsForm
from shop.standing.models import StandingOrder
from shop.standing.regulars import add_regulars, on_sale, set_regulars


@login_required
def overview(request: HttpRequest) -> HttpResponse:
    """Posting saves the regulars' quantities."""
    household, visit = household_of(request), Visit.of(request)
    standing = schedule.standing_of(household)
    if standing is None:
        last = household.orders.exclude(status=Status.CANCELLED).first()
        return render(request, "standing/none.html", {"last": last})
    regulars = list(standing.regulars.select_related("product__brand"))
    form = RegularsForm(request.POST or None, regulars)
    if form.is_valid():
        with refusal_as_message(request):
            set_regulars(standing, form.quantities())
            messages.success(request, _("Saved, for the orders that are still to be announced."))
            return redirect(standing)
    products = Product.objects.for_pricing().in_bulk([each.product_id for each in regulars])
    quote = visit.till.quote({products[each.product_id]: each.quantity for each in regulars})
    context = {
        "standing": standing,
        "needs_address": standing.method == Method.DELIVERY and standing.address is None,
        "days": [
            (each, each.can_skip(visit.now), each.can_restore(visit.now))
            for each in schedule.upcoming(standing, visit.now)
        ],
        "regulars": [
            (
                form[name],
                obstacle(standing, each.product, each.quantity),
                visit.screen.warnings(each.product),
            )
            for name, each in form.products.items()
        ],
        "quote": quote,
        "below_minimum": max(0, visit.till.shop.minimum_order - quote.subtotal),
    }
    return render(request, "standing/overview.html", context)


@login_required
def edit(request: HttpRequest, order_id: int | None = None) -> HttpResponse:
    """Start it with the goods of the cart or of a past order, or change its terms."""
    household, visit = household_of(request), Visit.of(request)
    standing = schedule.standing_of(household)
    goods = goods_of(request, order_id)  # another household's order is a 404 in any case
    regulars = {} if standing else on_sale(goods)
    form = TermsForm(request.POST or None, household, standing)
    if form.is_valid():
        with refusal_as_error(form):
            saved = schedule.save_standing(household, form.terms(), visit.now, regulars)
            messages.success(request, _("Your standing order is saved."))
            return redirect(saved)
    slots = schedule.first_openings(visit.now)
    products = Product.objects.select_related("brand").in_bulk(regulars)
    context = {
        "standing": standing,
        "form": form,
        "slots": slots,
        "chosen": next((each for each in slots if each.key == form["slot"].value()), None),
        "regulars": [(products[pk], quantity) for pk, quantity in regulars.items()],
    }
    return render(request, "standing/edit.html", context)


@login_required
@require_POST
def add(request: HttpRequest, order_id: int | None = None) -> HttpResponse:
    """Make the goods of the cart or of a past order regulars."""
    standing = schedule.standing_of(household_of(request))
    if standing is None:
        return redirect("standing_edit", order_id) if order_id else redirect("standing_edit")
    with refusal_as_message(request):
        add_regulars(standing, goods_of(request, order_id))
        messages.success(request, _("Added to your regulars."))
    return redirect(standing)


@login_required
@require_POST
def change_day(request: HttpRequest, day: str, *, wanted: bool) -> HttpResponse:
    try:
        parsed = date.fromisoformat(day)
    except ValueError:
        raise Http404 from None
    with refusal_as_message(request):
        (schedule.restore if wanted else schedule.skip)(_own(request), parsed, timezone.now())
    return redirect("standing")


@login_required
@require_POST
def change_state(request: HttpRequest, *, active: bool) -> HttpResponse:
    with refusal_as_message(request):
        (schedule.resume if active else schedule.pause)(_own(request), timezone.now())
    return redirect("standing")


@login_required
def end(request: HttpRequest) -> HttpResponse:
    standing, now = schedule.standing_of(household_of(request)), timezone.now()
    if standing is None:
        return redirect("standing")
    if request.method == "POST":
        schedule.end(standing, now)
        messages.success(request, _("Your standing order has ended."))
        return redirect("orders")
    days = schedule.upcoming(standing, now)
    orders = [each.order for each in days if each.order and each.order.status in OPEN]
    return render(request, "standing/end.html", {"orders": orders})


def _own(request: HttpRequest) -> StandingOrder:
    return get_object_or_404(StandingOrder, household=household_of(request))


def goods_of(request: HttpRequest, order_id: int | None) -> dict[int, int]:
    if order_id is None:
        return Visit.of(request).contents.by_id
    return get_object_or_404(household_of(request).orders, pk=order_id).quantities()
