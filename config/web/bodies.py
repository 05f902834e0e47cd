"""A body must say how long it is, so that it can be refused before it is read."""

from collections.abc import Callable
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse

from shop.core.parsing import MAX_BODY_BYTES

FORM = "application/x-www-form-urlencoded"


def length_middleware(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        if "HTTP_TRANSFER_ENCODING" in request.META:
            # Django would take the body for an empty one, and act on that.
            return _refusal(HTTPStatus.LENGTH_REQUIRED)
        # Decoding a form can take 75 times its size. Only staff have larger ones.
        if _form_bytes(request) > MAX_BODY_BYTES and not request.user.is_staff:
            return _refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        return get_response(request)

    return middleware


def _form_bytes(request: HttpRequest) -> int:
    return int(request.META.get("CONTENT_LENGTH") or 0) if request.content_type == FORM else 0


def _refusal(status: HTTPStatus) -> HttpResponse:
    return HttpResponse(f"{status.phrase}\n", status=status, content_type="text/plain")
