"""How every task is sent."""

from typing import Any

from celery import Task
from django.db import transaction


def send_on_commit(task: "Task[Any, Any]", *args: object) -> None:
    """Only a nudge: the work is recorded in the database, where a periodic sweep also finds it."""

    def send() -> None:
        task.delay(*args)

    # robust: a broker that is down is logged, and does not fail what has been committed.
    transaction.on_commit(send, robust=True)
