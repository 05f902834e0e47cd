"""Settings from the URLs in environment variables. Errors never repeat a URL: it has a password."""

from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

import dj_database_url

from config.errors import StartError

POSTGRESQL = "django.db.backends.postgresql"
DEFAULT_PORT = 8000


def local_url(port: int) -> str:
    return f"http://127.0.0.1:{port}"


def parse_database(url: str) -> dict[str, Any]:
    problem = StartError("DATABASE_URL must look like postgres://USER:PASSWORD@HOST:PORT/NAME")
    try:
        database = dj_database_url.parse(url)
    except ValueError:
        raise problem from None
    if database["ENGINE"] != POSTGRESQL or not database["NAME"]:
        raise problem
    return dict(database)


def parse_site(url: str) -> SplitResult:
    return _split(url, ("http", "https"), "LARDER_URL must look like https://HOST")


def parse_mail_server(url: str) -> dict[str, Any]:
    """Django's EMAIL_* settings. A password is only ever sent encrypted."""
    parts = _split(
        url, ("smtp", "smtps"), "EMAIL_URL must look like smtp[s]://USER:PASSWORD@HOST:PORT"
    )
    implicit_tls = parts.scheme == "smtps"
    starttls = not implicit_tls and bool(parts.password)
    return {
        "EMAIL_BACKEND": "django.core.mail.backends.smtp.EmailBackend",
        "EMAIL_HOST": parts.hostname,
        "EMAIL_PORT": parts.port or (465 if implicit_tls else 587 if starttls else 25),
        "EMAIL_HOST_USER": unquote(parts.username or ""),
        "EMAIL_HOST_PASSWORD": unquote(parts.password or ""),
        "EMAIL_USE_SSL": implicit_tls,
        "EMAIL_USE_TLS": starttls,
    }


def _split(url: str, schemes: tuple[str, ...], advice: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        if parts.scheme in schemes and parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    raise StartError(advice)
