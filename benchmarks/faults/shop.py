"""The shop under drill: one `larder up`, its processes and its database."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import psutil
import psycopg

from config.home import Home
from config.postgres.cluster import Cluster
from config.waiting import wait_until
from tests.services import PATIENCE, Larder

CODE = "FIRSTTEN"


class DrilledShop:
    def __init__(self, larder: Larder, households: int) -> None:
        self.larder = larder
        code = f"from benchmarks.faults.stocking import stock; stock({households}, {CODE!r})"
        stocked = json.loads(larder.python(code))
        # SKUs by product id.
        self.goods = {int(pk): sku for pk, sku in stocked["goods"].items()}
        self.others = {int(pk): sku for pk, sku in stocked["others"].items()}
        self.scarce_id, self.scarce_sku = stocked["scarce"]
        self.seats: list[dict[str, Any]] = stocked["seats"]
        self.admin_session: str = stocked["admin"]
        self.cluster = Cluster(Home(larder.home))
        larder.up()

    def query(self, statement: str, *values: object) -> list[tuple[Any, ...]]:
        """It waits for the database, which may be on its way back."""
        rows = []

        def ask() -> bool:
            with (
                suppress(psycopg.OperationalError),
                psycopg.connect(self.cluster.conninfo, autocommit=True) as database,
            ):
                rows.extend(database.execute(statement, values).fetchall())
                return True
            return False

        await_that("the database answers", ask)
        return rows

    def database(self) -> list[psutil.Process]:
        """The server, then its backends."""
        server = await_that("the database runs", self.cluster.server)
        return [server, *server.children()]

    def web(self) -> list[psutil.Process]:
        """The master, then the processes that answer."""

        def only_family() -> list[psutil.Process]:
            """Another fork may have a child for a moment, as a backup has."""
            with suppress(psutil.NoSuchProcess):
                families = [[each, *young] for each in self._forks() if (young := each.children())]
                return families[0] if len(families) == 1 else []
            return []

        return await_that("the web server runs", only_family)

    def background(self) -> list[psutil.Process]:
        """The workers, the scheduler and the nightly backup."""
        master = self.web()[0]
        return [each for each in self._forks() if each != master]

    def _forks(self) -> list[psutil.Process]:
        """The launcher's, less the first: that one stops the database if the launcher is killed."""
        launcher, forks = psutil.Process(self.larder.launcher.pid), []
        for child in launcher.children():
            with suppress(psutil.NoSuchProcess):
                if child.status() != psutil.STATUS_ZOMBIE and child.name() == launcher.name():
                    forks.append(child)
        return sorted(forks, key=psutil.Process.create_time)[1:]


def kill(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def await_that(expected: str, condition: Callable[[], Any]) -> Any:
    """Gives what the condition gave when it held."""
    latest = []

    def holds() -> bool:
        latest[:] = [condition()]
        return bool(latest[0])

    if not wait_until(holds, PATIENCE):
        raise TimeoutError(f"After {PATIENCE} seconds it is still not so that {expected}.")
    return latest[0]
