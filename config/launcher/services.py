"""What the launcher's long-lived children do."""

import os
import signal
import socket
from typing import Any

from celery.worker import state
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from gunicorn.app.base import BaseApplication

from config import broker
from config.celery import BULK_QUEUE, DATABASE_BROKER, app
from config.errors import StartError, first_line
from config.launcher.supervisor import GRACE_SECONDS
from shop.core.signals import process_started

WEB_PROCESSES = 2
WEB_THREADS = 4
BULK_NICENESS = 5  # shoppers come before shop-wide fits


class WebServer(BaseApplication):
    def __init__(self, listener: socket.socket) -> None:
        self._listener = listener
        super().__init__()  # type: ignore[no-untyped-call]

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{os.dup(self._listener.fileno())}",  # gunicorn closes what it is given
            "workers": WEB_PROCESSES,
            "threads": WEB_THREADS,
            "preload_app": True,
            "post_worker_init": _warm_up,
            "timeout": 120,  # a large catalogue's indexes are built within it
            "graceful_timeout": GRACE_SECONDS - 2,
            "control_socket_disable": True,
            "loglevel": "warning",
        }
        assert self.cfg
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        return get_wsgi_application()


def serve(listener: socket.socket) -> None:
    WebServer(listener).run()  # type: ignore[no-untyped-call]


def _warm_up(_worker: object) -> None:
    process_started.send_robust(sender=WebServer)  # a failure is logged; the shop still serves
    connection.close()


def work_on(queue: str) -> None:
    """One task at a time from one queue, so that no queue waits for another."""
    if queue == BULK_QUEUE:
        os.nice(BULK_NICENESS)
    if settings.CELERY_BROKER_URL == DATABASE_BROKER:
        broker.release_taken_tasks(queue)
    signal.signal(signal.SIGTERM, _stop_after_this_task)
    # Not app.Worker, which adds a terminal's banners, logging and signal handlers.
    app.WorkController(
        hostname=f"{queue}@{socket.gethostname()}",
        queues=[queue],
        pool="solo",
        concurrency=1,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    ).start()


def _stop_after_this_task(*_: object) -> None:
    if not state.active_requests:
        os._exit(os.EX_OK)  # Celery's own way out takes seconds, with nothing to save
    state.should_stop = os.EX_OK  # type: ignore[assignment]


def keep_schedule() -> None:
    app.Beat(loglevel="WARNING", quiet=True).run()


def require_broker() -> None:
    try:
        with app.connection_for_write() as link:
            link.ensure_connection(max_retries=0)
    except Exception as error:  # each transport has its own, even for a missing library
        raise StartError(f"Cannot reach the broker: {first_line(error)}") from error
