"""One line a request, holding nothing that a shopper typed or was sent."""

import logging
import secrets
import time
from collections.abc import Callable
from contextvars import ContextVar

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, resolve
from django.utils.encoding import escape_uri_path
from psycopg_pool import PoolTimeout

logger = logging.getLogger("larder.request")

LONGEST_PATH = 200

_request_id: ContextVar[str] = ContextVar("request_id", default="-")


def log_middleware(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        token = _request_id.set(secrets.token_hex(6))
        try:
            response = get_response(request)
            response["X-Request-ID"] = _request_id.get()
            logger.info(
                "%s %s %s %d %.0fms",
                request.META.get("REMOTE_ADDR"),
                request.method,
                public_path(request),
                response.status_code,
                (time.perf_counter() - started) * 1000,
            )
            return response
        finally:
            _request_id.reset(token)

    return middleware


def public_path(request: HttpRequest) -> str:
    """The path, with `*` for each variable part but a number: it may be a reset link's key."""
    path = request.path
    if not path.startswith(settings.STATIC_URL):
        try:
            match = request.resolver_match or resolve(path)
        except Resolver404:  # perhaps such a link, mangled
            root, _, rest = path[1:].partition("/")
            path = f"/{root}/*" if rest else path
        else:
            for part in match.kwargs.values():
                if isinstance(part, str) and part and not part.isdecimal():
                    path = "*".join(path.rsplit(part, 1))
    return escape_uri_path(path[:LONGEST_PATH])


class RequestFilter(logging.Filter):
    """Gives each record its request's id, and Django's own the public path."""

    def filter(self, record: logging.LogRecord) -> bool:
        record.request_id = _request_id.get()
        request = getattr(record, "request", None)
        if isinstance(request, HttpRequest):
            if isinstance(record.args, tuple) and record.args:  # Django puts the path last
                record.args = (*record.args[:-1], public_path(request))
            if record.exc_info and isinstance(_cause(record), PoolTimeout):
                record.exc_info = None  # the same for every request, while the database is down
        return True


def _cause(record: logging.LogRecord) -> BaseException | None:
    error = record.exc_info[1] if record.exc_info else None
    return error and error.__cause__
