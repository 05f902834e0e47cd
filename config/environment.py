"""Settings from environment variables. Errors never repeat a value: it may hold a password."""

import os
from collections.abc import Sequence
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

import dj_database_url

from config.errors import StartError

POSTGRESQL = "django.db.backends.postgresql"
DEFAULT_PORT = 8000
DEFAULT_BIND = f"127.0.0.1:{DEFAULT_PORT}"
SHORTEST_SECRET_KEY = 50


def local_url(port: int) -> str:
    return f"http://127.0.0.1:{port}"


def number(name: str, default: int, *, least: int = 1) -> int:
    text = os.environ.get(name) or str(default)
    if not text.isdecimal() or int(text) < least:
        raise StartError(f"{name} must be a whole number, {least} or more")
    return int(text)


def folder(name: str, default: Path) -> Path:
    return Path(os.path.realpath(Path(os.environ.get(name) or default).expanduser()))


def parse_secret_key(key: str) -> str:
    if len(key) < SHORTEST_SECRET_KEY:
        raise StartError(
            f"LARDER_SECRET_KEY must have {SHORTEST_SECRET_KEY} characters or more. "
            "`openssl rand -hex 32` makes one."
        )
    return key


def parse_networks(text: str) -> list[IPv4Network | IPv6Network]:
    try:
        networks = [ip_network(word) for word in _words(text)]
    except ValueError:
        raise StartError("LARDER_TRUSTED_PROXIES must look like 127.0.0.1,10.0.0.0/24") from None
    if any(network.prefixlen == 0 for network in networks):
        raise StartError("LARDER_TRUSTED_PROXIES cannot be everybody: clients could pose as others")
    return networks


def parse_bind(text: str) -> tuple[str, int]:
    advice = "LARDER_BIND must look like 127.0.0.1:8000, 0.0.0.0:8000 or [::]:8000"
    parts = _split(f"tcp://{text}", ("tcp",), advice)
    if not (parts.hostname and parts.port):
        raise StartError(advice)
    return parts.hostname, parts.port


def parse_queues(text: str, known: Sequence[str]) -> list[str]:
    queues = list(dict.fromkeys(_words(text) or known))
    if not set(queues) <= set(known):
        raise StartError(f"LARDER_QUEUES must look like {','.join(known)}")
    return queues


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


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _split(url: str, schemes: tuple[str, ...], advice: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        if parts.scheme in schemes and parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    raise StartError(advice)
