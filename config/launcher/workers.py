"""Celery's workers and its scheduler."""

import faulthandler
import logging
import os
import signal
import socket
from collections.abc import Iterable
from functools import partial
from typing import NoReturn

from celery.exceptions import SoftTimeLimitExceeded
from celery.signals import after_task_publish, task_postrun, task_prerun
from celery.worker import state
from celery.worker.request import Request
from django.conf import settings

from config import broker
from config.celery import DATABASE_BROKER, DEFAULT_QUEUE, TASK_SECONDS, app
from config.errors import StartError, first_line
from config.launcher.backlog import empty_overfull_queues
from config.launcher.supervisor import Work
from recommender.tasks import catch_up

logger = logging.getLogger("larder.worker")

BULK_NICENESS = 5  # shoppers come before shop-wide fits and imports
OVERTIME_SECONDS = 60


class SurelyAcknowledged(Request):
    """Celery only logs a failed acknowledgement. Its one slot then stays taken for ever."""

    def acknowledge(self) -> None:
        try:
            if not self.message.acknowledged:
                self.message.ack()
        except Exception as error:  # each transport has its own
            logger.error("Lost the broker during a task: %s", first_line(error))
            os._exit(os.EX_TEMPFAIL)
        self.acknowledged = True


def workers(queues: Iterable[str], *, alone: bool) -> dict[str, Work]:
    """`alone` says that no other machine or command works on these queues."""
    count = settings.WORKER_PROCESSES
    return {
        f"{queue} worker {number}": partial(_work_on, queue, alone=alone and count == 1)
        for queue in queues
        for number in range(1, count + 1)
    }


def _work_on(queue: str, *, alone: bool) -> None:
    """One task at a time from one queue, so that no queue waits for another."""
    if queue != DEFAULT_QUEUE:
        os.nice(BULK_NICENESS)
    if alone and settings.CELERY_BROKER_URL == DATABASE_BROKER:
        broker.release_taken_tasks(queue)
    signal.signal(signal.SIGTERM, _stop_after_this_task)
    _limit_tasks(TASK_SECONDS[queue])
    app.Task.Request = f"{__name__}:{SurelyAcknowledged.__name__}"
    # Not app.Worker, which adds a terminal's banners, logging and signal handlers.
    app.WorkController(
        hostname=f"{queue}-{os.getpid()}@{socket.gethostname()}",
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


def _limit_tasks(seconds: int) -> None:
    """The solo pool has no limits of its own. A task fails; if it hangs on, its worker ends."""

    def fail(*_: object) -> NoReturn:
        raise SoftTimeLimitExceeded(f"over {seconds} seconds")

    def start(**_: object) -> None:
        signal.signal(signal.SIGALRM, fail)
        signal.alarm(seconds)
        faulthandler.dump_traceback_later(seconds + OVERTIME_SECONDS, exit=True)

    def finish(**_: object) -> None:
        signal.alarm(0)
        faulthandler.cancel_dump_traceback_later()

    task_prerun.connect(start, weak=False)
    task_postrun.connect(finish, weak=False)


def keep_schedule() -> None:
    after_task_publish.connect(empty_overfull_queues, sender=catch_up.name)  # once a minute
    app.Beat(loglevel="WARNING", quiet=True).run()


def require_broker() -> None:
    try:
        with app.connection_for_write() as link:
            link.ensure_connection(max_retries=0)
    except Exception as error:  # each transport has its own, even for a missing library
        raise StartError(f"Cannot reach the broker: {first_line(error)}") from error
