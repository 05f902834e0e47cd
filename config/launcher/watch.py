"""What every long-lived command does once it has started: keep its processes running."""

import logging
import multiprocessing
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from django.conf import settings

from config.errors import StartError
from config.home import Home
from config.interrupts import stop_postponed
from config.launcher.housekeeping import tidy
from config.launcher.supervisor import RESTART_SECONDS, Child
from config.postgres.cluster import Cluster
from config.waiting import wait_until

logger = logging.getLogger("larder.launcher")

LOOK_SECONDS = 0.5
LOOKS_TO_A_TIDY = 20
LEFTOVER_SECONDS = 3  # for the children of a killed launcher to notice, and let go of its locks


@contextmanager
def no_stray_database(home: Home) -> Iterator[None]:
    """If this process is killed outright, a small fork of it stops the embedded database."""
    heir = multiprocessing.get_context("fork").Process(
        target=_stop_database_afterwards, args=[home]
    )
    try:
        if not settings.DATABASE_URL:
            with stop_postponed():
                heir.start()
        yield
    finally:
        if heir.pid:
            heir.kill()
            heir.join()


def _stop_database_afterwards(home: Home) -> None:
    os.setsid()
    launcher = multiprocessing.parent_process()
    assert launcher
    launcher.join()
    wait_until(Cluster(home).stop_if_unused, LEFTOVER_SECONDS)


def watch(home: Home, children: list[Child], cluster: Cluster | None) -> NoReturn:
    while True:
        tidy(home)
        for _ in range(LOOKS_TO_A_TIDY):
            revive(children, cluster)
            time.sleep(LOOK_SECONDS)


def revive(children: list[Child], cluster: Cluster | None) -> None:
    """Nothing is ever given up on: a full disk or a broker that is down may be put right."""
    if cluster and not cluster.server():
        logger.error("The database has stopped. Restarting it.")
        try:
            cluster.restart()
        except (StartError, OSError) as error:
            logger.error("%s", error)
            time.sleep(RESTART_SECONDS)
    for child in children:
        child.revive()
