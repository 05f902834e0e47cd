"""`larder web`, `worker` and `beat`: the parts of `up`, to be run in any number, anywhere."""

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import django
from django.conf import settings
from django.core.management import call_command

from config import schema
from config.database import running_database
from config.home import Home
from config.launcher.address import listen
from config.launcher.static import collect_static
from config.launcher.supervisor import Work, run_to_end, running
from config.launcher.watch import no_stray_database, watch
from config.postgres.cluster import Cluster
from config.secret_key import require_shared_key

logger = logging.getLogger("larder.launcher")

GRACE_SECONDS = 25  # within the 30 that container platforms allow


def web(home: Home, *, host: str, port: int) -> None:
    """It starts without the broker, as it sells without it."""
    listen(host, port).close()
    with _shop(home) as cluster:
        from config.launcher.web import serve

        run_to_end({"collection of static files": partial(collect_static, home)})
        listener = listen(host, port)
        work: dict[str, Work] = {"web server": partial(serve, listener, GRACE_SECONDS)}
        # The port closes first, so that a balancer turns elsewhere while requests finish.
        with running(work, GRACE_SECONDS) as children, listener:
            logger.info("Serving %s on port %d of %s", settings.SITE_URL, port, host)
            watch(home, children, cluster)


def worker(home: Home, *, queues: list[str]) -> None:
    with _shop(home) as cluster:
        from config.launcher.workers import require_broker, workers

        require_broker()
        with running(workers(queues, alone=False), GRACE_SECONDS) as children:
            logger.info("Working on the queues: %s", ", ".join(queues))
            watch(home, children, cluster)


def beat(home: Home) -> None:
    with _shop(home) as cluster:
        from config.launcher.workers import require_broker

        require_broker()
        with running(timekeepers(home, cluster)) as children:
            logger.info("Keeping the schedule")
            watch(home, children, cluster)


def timekeepers(home: Home, cluster: Cluster | None) -> dict[str, Work]:
    from config.backups.nightly import back_up_nightly
    from config.launcher.workers import keep_schedule

    backups = {"nightly backup": partial(back_up_nightly, home)} if cluster else {}
    return {"scheduler": keep_schedule, **backups}


@contextmanager
def _shop(home: Home) -> Iterator[Cluster | None]:
    with no_stray_database(home):
        django.setup()
        with running_database(home) as cluster:
            schema.require_current()
            require_shared_key()
            call_command("check", stdout=io.StringIO())  # also imports the views, once for all
            yield cluster
