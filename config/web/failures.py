"""The answer to an exception. It runs no query: the database may be what failed."""

import sys
from http import HTTPStatus

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

RETRY_SECONDS = 10


def server_error(request: HttpRequest) -> HttpResponse:
    """503 if the database is down or full, which passes; otherwise 500."""
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        title = _("The shop is unavailable for a moment")
        response = _answer(request, HTTPStatus.SERVICE_UNAVAILABLE, "unavailable", title)
        response["Retry-After"] = RETRY_SECONDS
        return response
    title = _("Something went wrong")
    return _answer(request, HTTPStatus.INTERNAL_SERVER_ERROR, "server_error", title)


def _answer(request: HttpRequest, status: int, code: str, title: str) -> HttpResponse:
    if request.path.startswith(settings.API_ROOT):
        return JsonResponse({"code": code, "detail": f"{title}."}, status=status)
    return HttpResponse(render_to_string("500.html", {"title": title}), status=status)
