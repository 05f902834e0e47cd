"""The order in which a shop starts: what can be refused quickly comes first."""

import http.client
import io
import sys
from contextlib import closing
from functools import partial
from socket import socket

import django
from django.conf import settings
from django.core.management import call_command

from config import schema
from config.celery import QUEUES
from config.database import running_database
from config.errors import StartError
from config.home import Home
from config.launcher.address import listen
from config.launcher.apart import timekeepers
from config.launcher.static import collect_static
from config.launcher.supervisor import GRACE_SECONDS, Child, Work, run_to_end, running
from config.launcher.watch import LEFTOVER_SECONDS, no_stray_database, revive, watch
from config.postgres.cluster import Cluster
from config.secret_key import require_shared_key
from config.terminal import note
from config.waiting import wait_until

LOOPBACK = "127.0.0.1"
READY_SECONDS = 120


def up(home: Home, *, port: int, demo: bool) -> None:
    """Run the shop until a signal stops it."""
    with no_stray_database(home), home.sole_use(LEFTOVER_SECONDS):
        listen(LOOPBACK, port).close()
        django.setup()
        with running_database(home) as cluster:
            sign_in = _prepare(home, demo=demo)
            with (
                listen(LOOPBACK, port) as listener,
                running(_services(listener) | timekeepers(home, cluster)) as children,
            ):
                _await_web(port, children, cluster)
                _announce(home, sign_in)
                watch(home, children, cluster)


def _prepare(home: Home, *, demo: bool) -> str:
    """Make the shop fit to serve, and say how its administrator signs in."""
    # These need Django's apps to be loaded.
    from config.launcher.admin import ensure_admin
    from config.launcher.workers import require_broker
    from shop.core.models import Shop

    schema.upgrade(home)
    require_shared_key()
    try:
        require_broker()
    except StartError as error:
        note(f"{error}\nThe shop sells without it. Mail and learning wait until it answers.")
    if not demo and Shop.objects.current().is_demo:
        raise StartError(
            "This database holds the demo. Add --demo, or set LARDER_HOME to another folder."
        )
    steps: dict[str, Work] = {"demo's build": partial(call_command, "load_demo")} if demo else {}
    run_to_end(steps | {"collection of static files": partial(collect_static, home)})
    call_command("check", stdout=io.StringIO())  # also imports the views, once for every child
    return ensure_admin(home)  # after the demo, which refuses a database that has a user


def _services(listener: socket) -> dict[str, Work]:
    from config.launcher.web import serve
    from config.launcher.workers import workers

    return {"web server": partial(serve, listener, GRACE_SECONDS), **workers(QUEUES, alone=True)}


def _await_web(port: int, children: list[Child], cluster: Cluster | None) -> None:
    def is_healthy() -> bool:
        revive(children, cluster)
        with closing(http.client.HTTPConnection(LOOPBACK, port, timeout=2)) as web:
            try:
                web.request("GET", "/healthz")
                return web.getresponse().status == http.HTTPStatus.OK
            except (OSError, http.client.HTTPException):
                return False

    if not wait_until(is_healthy, READY_SECONDS):
        raise StartError(f"The web server did not answer in {READY_SECONDS} seconds.")


def _announce(home: Home, sign_in: str) -> None:
    sys.stdout.write(
        f"\nLarder is running at {settings.SITE_URL}/\n"
        f"  Admin    {settings.SITE_URL}/admin/\n"
        f"  Sign in  {sign_in}\n"
        f"  Data     {home.path}\n"
        "Press Ctrl-C to stop.\n"
    )
    sys.stdout.flush()
