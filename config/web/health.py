"""Probes for a load balancer. They come before the checks on host and scheme, which it may fail."""

import logging
from collections.abc import Callable
from functools import cache
from http import HTTPStatus

from django.db import Error, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.http import HttpRequest, HttpResponse

from config.errors import first_line
from config.schema import missing_migrations, unknown_migrations

logger = logging.getLogger(__name__)

OK = "ok"


def _health() -> str:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return OK


def _readiness() -> str:
    """The broker is left out: the shop sells without it."""
    applied = set(MigrationRecorder(connection).migration_qs.values_list("app", "name"))
    if missing_migrations(_migrations(), applied):
        return "the database needs migrating"
    if unknown_migrations(_migrations(), applied):
        return "the database is newer than this process"
    return OK


@cache
def _migrations() -> MigrationLoader:
    return MigrationLoader(None)


PROBES = {"/healthz": _health, "/readyz": _readiness}


def health_middleware(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        probe = PROBES.get(request.path)
        return _answer(probe) if probe else get_response(request)

    return middleware


def _answer(probe: Callable[[], str]) -> HttpResponse:
    try:
        verdict = probe()
    except Error as error:
        logger.warning("The database does not answer: %s", first_line(error))
        verdict = "the database does not answer"
    return HttpResponse(
        f"{verdict}\n",
        status=HTTPStatus.OK if verdict == OK else HTTPStatus.SERVICE_UNAVAILABLE,
        content_type="text/plain",
        headers={"Cache-Control": "no-store"},
    )
