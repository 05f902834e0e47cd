"""Where the web server listens."""

import socket

from django.conf import settings

from config.errors import StartError


def listen(host: str, port: int) -> socket.socket:
    if settings.SECURE_SSL_REDIRECT and not settings.TRUSTED_PROXIES:
        # Every request would look like plain http, and like one shopper's.
        raise StartError(
            "LARDER_URL is https, so a proxy stands in front. Set LARDER_TRUSTED_PROXIES to its "
            "address: 127.0.0.1 if it is on this machine."
        )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        reason = (error.strerror or "").partition(" (while")[0]
        raise StartError(
            f"Cannot use port {port} of {host}: {reason}. Pick another with --port."
        ) from error
