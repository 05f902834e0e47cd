"""What holds for everything under the API's root, whether or not a view of ours answers."""

from collections.abc import Callable
from http import HTTPStatus

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.cache import patch_cache_control
from django.utils.translation import gettext_lazy as _

GUEST_KEY = "Guest-Key"
_ERRORS = {
    HTTPStatus.BAD_REQUEST: ("bad_request", _("The request cannot be understood.")),
    HTTPStatus.NOT_FOUND: ("not_found", _("There is nothing at this address.")),
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: ("too_large", _("The body is too large.")),
}


def api_middleware(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """It must come before the session's middleware."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path_info.startswith(settings.API_ROOT):
            return get_response(request)
        if key := request.headers.get(GUEST_KEY):
            request.COOKIES[settings.SESSION_COOKIE_NAME] = key
        has_nul = "\0" in request.path_info or "%00" in request.META.get("QUERY_STRING", "")
        response = HttpResponse(status=HTTPStatus.BAD_REQUEST) if has_nul else get_response(request)
        if response.status_code == HTTPStatus.MOVED_PERMANENTLY:
            # For a missing slash. After a 301, clients turn a POST into a GET.
            response.status_code = HTTPStatus.PERMANENT_REDIRECT
        if response.status_code >= 400 and response.get("Content-Type") != "application/json":
            response = _as_json(response)
        _give_guest_key(request, response)
        patch_cache_control(response, no_store=True)
        return response

    return middleware


def _as_json(page: HttpResponse) -> HttpResponse:
    status = HTTPStatus(page.status_code)
    code, detail = _ERRORS.get(status, (status.name.lower(), status.phrase))
    response = JsonResponse({"code": code, "detail": detail}, status=status)
    for name, value in page.items():
        if name not in ("Content-Type", "Content-Length"):
            response[name] = value
    return response


def _give_guest_key(request: HttpRequest, response: HttpResponse) -> None:
    """A guest's session, for clients that keep no cookies. An account's stays in its cookie."""
    cookie = response.cookies.get(settings.SESSION_COOKIE_NAME)
    if cookie and cookie.value and SESSION_KEY not in request.session:
        response[GUEST_KEY] = cookie.value
