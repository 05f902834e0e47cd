"""The shop of the running request, as `timezone.activate` keeps its time zone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.http import HttpRequest, HttpResponse
from django.utils import timezone, translation

from shop.core.languages import language_code
from shop.core.models import Shop
from shop.core.money import Currency

_active: ContextVar[Shop | None] = ContextVar("shop", default=None)


def current_shop() -> Shop:
    """Read once for a request or an `open_shop` block, and afresh anywhere else."""
    return _active.get() or Shop.objects.current()


@contextmanager
def open_shop() -> Iterator[Shop]:
    shop = current_shop()
    token = _active.set(shop)
    try:
        with timezone.override(shop.zone), translation.override(language_code(shop.language)):
            yield shop
    finally:
        _active.reset(token)


def format_money(minor: int, currency: Currency | None = None) -> str:
    shop = current_shop()
    return (currency or shop.money).format(minor, shop.locale)


def shop_middleware(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        with open_shop():
            return get_response(request)

    return middleware


def shop_context(request: HttpRequest) -> dict[str, Shop]:
    return {"shop": current_shop()}
