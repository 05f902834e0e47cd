"""Child processes that are restarted when they die, and never outlive the launcher.

They are forks, which share the launcher's imports: that saves seconds and memory.
"""

import logging
import math
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

from django.core.management import CommandError

from config.database import disconnect
from config.errors import StartError
from config.interrupts import raise_on_stop_signals, stop_postponed, uninterrupted
from config.waiting import wait_until

logger = logging.getLogger("larder.launcher")

GRACE_SECONDS = 4  # to finish the request or task in hand; an unfinished task runs again later
RESTART_SECONDS = 3

Work = Callable[[], object]


class Child:
    """A process in a group of its own, which holds whatever it starts in turn."""

    def __init__(self, name: str, work: Work) -> None:
        self.name = name
        self._work = work
        self._start()

    def has_ended(self) -> bool:
        return self.process.exitcode is not None

    def revive(self) -> None:
        """Start it again if it has ended; after a pause, if it had only just started."""
        if not self.has_ended() or time.monotonic() < self._started_at + RESTART_SECONDS:
            return
        logger.error(
            "The %s ended with status %s. Restarting it.", self.name, self.process.exitcode
        )
        self.kill()
        with stop_postponed():
            self._start()

    def kill(self) -> None:
        self.process.kill()
        assert self.process.pid
        with suppress(ProcessLookupError, PermissionError):  # the group is empty, or all zombies
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.join()

    def _start(self) -> None:
        disconnect()
        self._started_at = time.monotonic()
        self.process = multiprocessing.get_context("fork").Process(target=self._run, name=self.name)
        self.process.start()

    def _run(self) -> None:
        os.setsid()  # Ctrl-C reaches only the launcher, which stops things in order
        raise_on_stop_signals()  # they were postponed for the fork
        threading.Thread(target=_die_with_launcher, daemon=True).start()
        try:
            self._work()
        except (StartError, CommandError) as error:
            sys.exit(str(error))


def _die_with_launcher() -> None:
    launcher = multiprocessing.parent_process()
    assert launcher
    launcher.join()
    os.killpg(0, signal.SIGKILL)


@contextmanager
def running(work: Mapping[str, Work], grace_seconds: int = GRACE_SECONDS) -> Iterator[list[Child]]:
    """Start a child for each named piece of work, and stop them all at the end."""
    children: list[Child] = []
    try:
        with stop_postponed():  # or a child could start and never be listed
            children.extend(Child(name, function) for name, function in work.items())
        yield children
    finally:
        with uninterrupted():
            for child in children:
                child.process.terminate()
            wait_until(lambda: all(child.has_ended() for child in children), grace_seconds)
            for child in children:
                child.kill()


def run_to_end(work: Mapping[str, Work]) -> None:
    """Do one-off work side by side, keeping its memory and threads out of later forks."""
    with running(work) as children:
        for child in children:
            wait_until(child.has_ended, math.inf)  # a signal just before `join` would not wake it
            status = child.process.exitcode or 0
            if status < 0:
                raise StartError(f"The {child.name} was killed by signal {-status}.")
            if status > 0:
                sys.exit(status)  # it has said why
