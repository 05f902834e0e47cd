from django.contrib.auth.decorators import login_required
from django.contrib.postgres.aggregates import ArrayAgg
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from shop.accounts.models import household_of
from shop.cart.visit import Visit
from shop.core.views import refusal_as_message
from shop.orders.models import Order
from shop.orders.reordering import changes_since, reorder
from shop.orders.supplies import items_of
from shop.storefront.tiles import Tile

PAGE_SIZE = 20


def own_order(request: HttpRequest, pk: int) -> Order:
    orders = household_of(request).orders.select_related("slot")
    return get_object_or_404(orders.prefetch_related("lines", "discounts"), pk=pk)


@login_required
@require_safe
def orders(request: HttpRequest) -> HttpResponse:
    products = Count("lines__product", distinct=True)
    own = household_of(request).orders.select_related("slot")
    own = own.annotate(
        product_count=products, product_ids=ArrayAgg("lines__product", order_by="lines__pk")
    )
    page = Paginator(own.order_by("-day", "-pk"), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "orders/list.html", {"page": page})


@login_required
@require_safe
def order(request: HttpRequest, pk: int) -> HttpResponse:
    order = own_order(request, pk)
    items = items_of(order).values()
    context = {"order": order, "items": items, "can_change": order.can_change(timezone.now())}
    return render(request, "orders/order.html", context)


@login_required
def again(request: HttpRequest, pk: int) -> HttpResponse:
    """Posting fills the cart. The page says what is no longer as it was."""
    order, visit = own_order(request, pk), Visit.of(request)
    if request.method == "POST":
        with refusal_as_message(request):
            if reorder(order, visit.open_cart(), visit.till):
                return redirect("order_again", pk)
        return redirect("cart")
    changes = [
        (
            change.message,
            [Tile(change.replacement, visit, _("A possible replacement"))]
            if change.replacement
            else [],
        )
        for change in changes_since(order, visit.till)
    ]
    if not changes:
        return redirect("cart")
    return render(request, "orders/again.html", {"order": order, "changes": changes})
