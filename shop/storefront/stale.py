"""A page outlives what it shows. Its script says what that is with every request."""

from collections.abc import Callable, Mapping
from http import HTTPStatus

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse

from shop.cart.contents import Contents


def signed_out_middleware(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """A page that was drawn for one account changes neither a guest's cart nor another's."""

    def middleware(request: HttpRequest) -> HttpResponse:
        drawn_for = request.headers.get("Page-For")
        if drawn_for and drawn_for != str(request.user.pk):
            return HttpResponse(status=HTTPStatus.CONFLICT)
        return get_response(request)

    return middleware


def describe(contents: Contents) -> str:
    """The total, then `ID:QUANTITY` for each line."""
    lines = (f"{pk}:{quantity}" for pk, quantity in contents.by_id.items())
    return " ".join([str(contents.quote.total), *lines])


def quantities_in(description: str) -> dict[int, int]:
    pairs = (line.partition(":")[::2] for line in description.split()[1:])
    return {number(pk): number(quantity) for pk, quantity in pairs}


def differing(shown: Mapping[int, int], held: Mapping[int, int]) -> set[int]:
    return {pk for pk, _quantity in shown.items() ^ held.items()}


def number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= 18):
        raise BadRequest
    return int(text)
