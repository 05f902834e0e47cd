from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone

from shop.catalogue.allergens import names
from shop.catalogue.diets import Diet
from shop.catalogue.models import Product
from shop.core.errors import Refusal
from shop.fulfilment.access import PICK, staff_page
from shop.fulfilment.forms import PickForm
from shop.fulfilment.picking import can_pick, record_pick
from shop.fulfilment.rounds import pick_list
from shop.fulfilment.substitutes import Substitutes
from shop.orders.models import Order
from shop.orders.supplies import items_of


def shop_order(pk: int) -> Order:
    """Any that was placed here, rather than imported."""
    orders = Order.objects.exclude(slot=None).select_related("slot", "household")
    return get_object_or_404(orders.prefetch_related("lines", "supplies"), pk=pk)


@staff_page(PICK)
def order_list(request: HttpRequest, pk: int) -> HttpResponse:
    order = shop_order(pk)
    entries = pick_list(order)
    context = {
        "order": order,
        "entries": entries,
        "allergens": names(order.household.allergens),
        "diets": [Diet(diet).label for diet in order.household.diets],
        "left": sum(not item.supplies for item in items_of(order).values()),
        "can_pick": can_pick(order, timezone.now()),
    }
    return render(request, "fulfilment/pick_list.html", context)


@staff_page(PICK)
def product(request: HttpRequest, pk: int, product_id: int) -> HttpResponse:
    """The list's one-tap forms post here too, so a refusal comes with every way to mend it."""
    order = shop_order(pk)
    if (item := items_of(order).get(product_id)) is None:
        raise Http404
    form = PickForm(request.POST or None, item)
    if form.is_valid():
        try:
            record_pick(order, {product_id: form.pick()}, timezone.now())
        except Refusal as refusal:
            form.add_error(None, refusal.message)
        except ValidationError as error:
            form.add_error("substitute_quantity", error)
        else:
            return redirect(reverse("staff_pick", args=[pk], fragment=f"product-{product_id}"))
    original = Product.objects.for_pricing().get(pk=product_id)
    substitutes = Substitutes(order)
    suggestions = substitutes.suggest(original)
    if item.substitute and item.substitute.product not in suggestions:
        suggestions.insert(0, item.substitute.product)
    context = {
        "order": order,
        "item": item,
        "form": form,
        "may_substitute": order.allows_substitute(product_id),
        "suggestions": suggestions,
        "habits": substitutes.habits,
    }
    return render(request, "fulfilment/pick.html", context)
