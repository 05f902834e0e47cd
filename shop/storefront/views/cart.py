"""A change answers the script with the parts of the page that it affects, a form by redirect."""

from collections import Counter
from collections.abc import Collection, Mapping
from http import HTTPStatus

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST, require_safe

from shop.cart import services
from shop.cart.codes import enter_code
from shop.cart.visit import Visit
from shop.catalogue.models import Product
from shop.core.statements import first, statement
from shop.core.views import redirect_back, refusal_as_message
from shop.storefront.stale import describe, differing, number, quantities_in

STEPS = {"more": 1, "less": -1}


@require_POST
def change(request: HttpRequest) -> HttpResponse:
    """`change` is `more:ID`, `less:ID` or `remove:ID`.

    `more:ID:3` brings the cart up to three steps, so that a double tap does not make it six.
    """
    action, _colon, target = request.POST.get("change", "").partition(":")
    pk, _colon, steps = target.partition(":")
    if action not in (*STEPS, "remove"):
        raise BadRequest
    if (product := first(_products([number(pk)]))) is None:
        raise Http404
    cart = Visit.of(request).open_cart()
    with refusal_as_message(request):
        if action == "remove":
            services.set_quantity(cart, product, 0)
        elif action == "more" and steps:
            _top_up(request, {product: number(steps) * product.step})
        else:
            services.step_quantity(
                cart, product, STEPS[action], number(request.POST.get("key", "0"))
            )
    return _changed(request, [product])


@require_POST
def fill(request: HttpRequest) -> HttpResponse:
    """Every field that starts with `line` is `ID:QUANTITY`, or empty to skip it."""
    wanted: Counter[int] = Counter()
    for name, values in request.POST.lists():
        for value in filter(None, values) if name.startswith("line") else ():
            pk, _colon, quantity = value.partition(":")
            wanted[number(pk)] += number(quantity)
    products = {product.pk: product for product in _products(list(wanted))}
    with refusal_as_message(request):
        quantities = {products[pk]: quantity for pk, quantity in wanted.items() if pk in products}
        _top_up(request, quantities)
    return _changed(request, products.values(), filled=True)


@require_POST
def clear(request: HttpRequest) -> HttpResponse:
    """Removes what the page showed, and leaves what someone has added since."""
    shown = quantities_in(request.POST.get("shown", ""))
    with refusal_as_message(request):
        services.remove_products(Visit.of(request).open_cart(), shown)
    return _changed(request, _products(list(shown)))


@require_safe
@never_cache
@ensure_csrf_cookie
def now(request: HttpRequest) -> HttpResponse:
    """What a page must replace to show the cart as it is now."""
    if request.headers.get("Cart-Shown") == describe(Visit.of(request).contents):
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    return render(request, "cart/now.html", {"changed": _outdated(request, besides=())})


@require_POST
def code(request: HttpRequest) -> HttpResponse:
    visit = Visit.of(request)
    with refusal_as_message(request):
        if "remove" in request.POST:
            services.remove_code(visit.open_cart(), request.POST["remove"])
        elif typed := request.POST.get("code", "")[:40].strip():
            enter_code(request, typed)
    return _changed(request, [])


@statement
def _products(ids: list[int]) -> QuerySet[Product]:
    return Product.objects.select_related("brand").filter(pk__any=ids)


def _top_up(request: HttpRequest, quantities: Mapping[Product, int]) -> None:
    for problem in services.top_up(Visit.of(request).open_cart(), quantities):
        messages.warning(request, problem)


def _shown(request: HttpRequest) -> dict[int, int]:
    return quantities_in(request.headers.get("Cart-Shown", ""))


def _outdated(request: HttpRequest, besides: Collection[Product]) -> list[Product]:
    """The products that the page shows with another quantity than the cart has."""
    if not request.headers.get("Cart-Shown"):
        return []
    ids = differing(_shown(request), Visit.of(request).contents.by_id)
    ids -= {product.pk for product in besides}
    return _products(list(ids)) if ids else []


def _changed(
    request: HttpRequest, products: Collection[Product], *, filled: bool = False
) -> HttpResponse:
    only = next(iter(products)) if len(products) == 1 else None
    if not getattr(request, "htmx", False):
        response = redirect_back(request, "cart")
        # Back to the tile that was tapped, unless there is something to read at the top.
        if only and response.url == request.POST.get("next") and not messages.get_messages(request):
            response["Location"] += f"#p{only.pk}"
        return response
    held, outdated = Visit.of(request).contents.by_id, _outdated(request, besides=products)
    context: dict[str, object] = {
        "changed": [*products, *outdated],
        "changed_elsewhere": bool(outdated),
        "filled": filled and sum(product.pk in held for product in products),
    }
    if only and only.pk in held:
        context |= {"stepped": only, "quantity": held[only.pk]}
    elif only and (before := _shown(request).get(only.pk)):
        context |= {"removed": only, "steps": max(1, round(before / only.step))}
    return render(request, "cart/changed.html", context)
