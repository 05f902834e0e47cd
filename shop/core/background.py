"""How every task is sent."""

import logging
from threading import Thread
from typing import Any

from celery import Task
from django.db import transaction
from django.dispatch import receiver

from shop.core.signals import database_closing

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 0.25
MAX_OVERDUE = 8

# Sends that their callers have stopped waiting for.
_overdue: set[Thread] = set()


def send_on_commit(task: "Task[Any, Any]", *args: object) -> None:
    """Only a nudge: the work is recorded in the database, where a periodic sweep also finds it."""
    # robust: nothing that goes wrong here may fail what has been committed.
    transaction.on_commit(lambda: _nudge(task, args), robust=True)


def _nudge(task: "Task[Any, Any]", args: tuple[object, ...]) -> None:
    """In a thread, since a broker that never answers takes many seconds to time out."""
    _overdue.difference_update([each for each in _overdue.copy() if not each.is_alive()])
    if len(_overdue) >= MAX_OVERDUE:
        return
    sender = Thread(target=_send, args=(task, args), name="nudge")
    sender.start()
    sender.join(0 if _overdue else PATIENCE_SECONDS)
    if sender.is_alive():
        _overdue.add(sender)


@receiver(database_closing)
def finish_sending(**kwargs: object) -> None:
    """The database may be the broker, and stops with the last command that uses it."""
    for sender in _overdue.copy():
        sender.join()


def _send(task: "Task[Any, Any]", args: tuple[object, ...]) -> None:
    try:
        task.delay(*args)
    except Exception as error:  # each transport has its own
        logger.warning("%s waits for its sweep, as the broker failed: %s", task.name, error)
