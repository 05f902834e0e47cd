"""Each change answers htmx with the parts of the page that it affects, and a form by redirect."""

from collections import Counter
from collections.abc import Collection

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from shop.cart import services
from shop.cart.visit import Visit
from shop.catalogue.models import Product
from shop.core.views import redirect_back, refusal_as_message

STEPS = {"more": 1, "less": -1}


@require_POST
def change(request: HttpRequest) -> HttpResponse:
    """`change` is `more:ID`, `less:ID` or `remove:ID`. `more:ID:3` counts as three taps."""
    action, _, target = request.POST.get("change", "").partition(":")
    pk, _, taps = target.partition(":")
    if action not in (*STEPS, "remove"):
        raise BadRequest
    product = get_object_or_404(Product.objects.select_related("brand"), pk=_number(pk))
    cart = Visit.of(request).open_cart()
    with refusal_as_message(request):
        if action in STEPS:
            services.step_quantity(cart, product, STEPS[action] * _number(taps or "1"))
        else:
            services.set_quantity(cart, product, 0)
    return _changed(request, [product])


@require_POST
def fill(request: HttpRequest) -> HttpResponse:
    """Every field that starts with `line` is `ID:QUANTITY`, or empty to skip it."""
    wanted: Counter[int] = Counter()
    for name, values in request.POST.lists():
        for value in filter(None, values) if name.startswith("line") else ():
            pk, _, quantity = value.partition(":")
            wanted[_number(pk)] += _number(quantity)
    products = Product.objects.select_related("brand").in_bulk(wanted)
    with refusal_as_message(request):
        quantities = {products[pk]: quantity for pk, quantity in wanted.items() if pk in products}
        for problem in services.top_up(Visit.of(request).open_cart(), quantities):
            messages.warning(request, problem)
    return _changed(request, products.values())


@require_POST
def code(request: HttpRequest) -> HttpResponse:
    visit = Visit.of(request)
    with refusal_as_message(request):
        if "remove" in request.POST:
            services.remove_code(visit.open_cart(), request.POST["remove"])
        elif typed := request.POST.get("code", "")[:40].strip():
            services.add_code(visit.open_cart(), typed, visit.till)
    return _changed(request, [])


def _number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= 18):
        raise BadRequest
    return int(text)


def _changed(request: HttpRequest, products: Collection[Product]) -> HttpResponse:
    if not getattr(request, "htmx", False):
        return redirect_back(request, "cart")
    return render(request, "cart/changed.html", {"changed": products})
