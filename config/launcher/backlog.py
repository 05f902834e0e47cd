"""A cap on the queues, which the scheduler would fill for as long as no worker runs."""

import logging
from typing import Any

from django.db import connection

from config.celery import app
from evaluation.status.queues import backlogs

logger = logging.getLogger("larder.worker")

MAX_WAITING = 10_000


def empty_overfull_queues(**kwargs: Any) -> None:
    """Nothing is lost: each task is only a nudge, and the sweeps find its work again."""
    waiting = backlogs() or {}
    connection.close()  # nothing else in the scheduler would replace a broken one
    for queue, backlog in waiting.items():
        if backlog.waiting > MAX_WAITING:
            logger.error("Dropping %d tasks from %s. Is a worker running?", backlog.waiting, queue)
            with app.connection_for_write() as link:
                link.default_channel.queue_purge(queue)  # type: ignore[attr-defined]
