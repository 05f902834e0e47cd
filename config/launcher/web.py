"""The web server."""

import gc
import socket
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from config.launcher import heap
from shop.core.signals import process_started

THREADS = 4


class SharedLog(Logger):
    """Gunicorn's messages, in the shop's log."""

    def setup(self, cfg: object) -> None:
        self.error_log.propagate = True


class WebServer(BaseApplication):
    def __init__(self, listener: socket.socket, grace_seconds: int) -> None:
        self._options = {
            "bind": f"fd://{listener.detach()}",
            "workers": settings.WEB_PROCESSES,
            "threads": THREADS,
            "preload_app": True,
            "post_worker_init": _warm_up,
            "timeout": 120,  # a large catalogue's indexes are built within it
            "graceful_timeout": grace_seconds - 2,
            "control_socket_disable": True,
            "forwarded_allow_ips": "",  # config.web.proxy decides whom to trust
            "logger_class": SharedLog,
        }
        super().__init__()  # type: ignore[no-untyped-call]

    def load_config(self) -> None:
        assert self.cfg
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        return get_wsgi_application()


def serve(listener: socket.socket, grace_seconds: int) -> None:
    WebServer(listener, grace_seconds).run()  # type: ignore[no-untyped-call]


def _warm_up(_worker: object) -> None:
    heap.keep_lean()
    process_started.send_robust(sender=WebServer)  # a failure is logged; the shop still serves
    connection.close()
    gc.freeze()  # or a request now and then waits while the collector walks every index
