"""The order in which a shop starts: what can be refused quickly comes first."""

import http.client
import io
import os
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

import django
from django.conf import settings
from django.core.management import call_command

from config import schema
from config.celery import BULK_QUEUE, DEFAULT_QUEUE
from config.database import running_database
from config.errors import StartError
from config.files import try_lock
from config.home import Home
from config.launcher.static import collect_static
from config.launcher.supervisor import Child, Work, run_to_end, running
from config.postgres.cluster import Cluster
from config.waiting import wait_until

LOOPBACK = "127.0.0.1"
LEFTOVER_SECONDS = 3  # for the children of a killed launcher to notice, and let go of its lock
READY_SECONDS = 120


def up(home: Home, *, port: int, demo: bool) -> None:
    """Run the shop until a signal stops it."""
    with _only_launcher(home):
        _listen(port).close()
        django.setup()
        with running_database(home) as cluster:
            sign_in = _prepare(home, demo=demo)
            with _listen(port) as listener, running(_services(listener)) as children:
                _await_web(port, children, cluster)
                _announce(home, sign_in)
                while True:
                    _keep_alive(children, cluster)
                    time.sleep(0.5)


@contextmanager
def _only_launcher(home: Home) -> Iterator[None]:
    with (home.locks / "up").open("a") as lock:
        if not wait_until(lambda: try_lock(lock), LEFTOVER_SECONDS):
            raise StartError(f"The shop in {home.path} is already running.")
        yield


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise StartError(f"Cannot use port {port}: {reason}. Pick another with --port.") from error


def _prepare(home: Home, *, demo: bool) -> str:
    """Make the shop fit to serve, and say how its administrator signs in."""
    # These need Django's apps to be loaded.
    from config.launcher.admin import ensure_admin
    from config.launcher.services import require_broker
    from shop.core.models import Shop

    schema.upgrade(home)
    require_broker()
    if not demo and Shop.objects.current().is_demo:
        raise StartError(
            "This database holds the demo. Add --demo, or set LARDER_HOME to another folder."
        )
    steps: dict[str, Work] = {"demo's build": partial(call_command, "load_demo")} if demo else {}
    run_to_end(steps | {"collection of static files": partial(collect_static, home.static)})
    call_command("check", stdout=io.StringIO())  # also imports the views, once for every child
    return ensure_admin(home)  # after the demo, which refuses a database that has a user


def _services(listener: socket.socket) -> dict[str, Work]:
    from config.launcher import services

    return {
        "web server": partial(services.serve, listener),
        "worker": partial(services.work_on, DEFAULT_QUEUE),
        "bulk worker": partial(services.work_on, BULK_QUEUE),
        "scheduler": services.keep_schedule,
    }


def _await_web(port: int, children: list[Child], cluster: Cluster | None) -> None:
    def is_healthy() -> bool:
        _keep_alive(children, cluster)
        with closing(http.client.HTTPConnection(LOOPBACK, port, timeout=2)) as web:
            try:
                web.request("GET", "/healthz")
                status = web.getresponse().status
            except (OSError, http.client.HTTPException):
                return False
        if status != http.HTTPStatus.OK:
            raise StartError(f"The shop's health check answered {status}, so it has stopped.")
        return True

    if not wait_until(is_healthy, READY_SECONDS):
        raise StartError(f"The web server did not answer in {READY_SECONDS} seconds.")


def _keep_alive(children: list[Child], cluster: Cluster | None) -> None:
    if cluster and not cluster.server():
        raise StartError(f"The database has stopped, and so has the shop. See {cluster.log}")
    for child in children:
        if child.has_ended():
            child.restart()


def _announce(home: Home, sign_in: str) -> None:
    sys.stdout.write(
        f"\nLarder is running at {settings.SITE_URL}/\n"
        f"  Admin    {settings.SITE_URL}/admin/\n"
        f"  Sign in  {sign_in}\n"
        f"  Data     {home.path}\n"
        "Press Ctrl-C to stop.\n"
    )
    sys.stdout.flush()
