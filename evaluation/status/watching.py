"""Pulses and failures, from Celery's signals. Celery logs a receiver's error, and carries on."""

from typing import Any

from celery import Task, signals
from django.db import connection
from django.db.models import F
from django.dispatch import receiver
from django.utils import timezone

from evaluation.status.models import Failure, Pulse
from shop.mail.tasks import mail_abandoned

SCHEDULER = "scheduler"
# In place of a task's name, for a message whose last attempt has failed.
MAIL = "mail"
MAX_FAILURES = 50


def beat(source: str, task: str = "") -> None:
    Pulse.objects.bulk_create(
        [Pulse(source, timezone.now(), task)],
        update_conflicts=True,
        unique_fields=["source"],
        update_fields=["at", "task"],
    )


def record_failure(task: str, error: BaseException) -> None:
    kind, now = {"task": task, "error": type(error).__name__}, timezone.now()
    Failure.objects.bulk_create([Failure(**kind, last_at=now)], ignore_conflicts=True)
    Failure.objects.filter(**kind).update(times=F("times") + 1, last_at=now)
    Failure.objects.filter(pk__in=Failure.objects.values("pk")[MAX_FAILURES:]).delete()


@signals.worker_init.connect
def _worker_started(sender: Any, **kwargs: Any) -> None:
    for queue in sender.app.amqp.queues.consume_from:
        beat(queue)
    connection.close()


@signals.task_prerun.connect
def _task_began(task: "Task[Any, Any]", **kwargs: Any) -> None:
    if queue := _queue_of(task):
        beat(queue, task.name)


@signals.task_postrun.connect
def _task_ended(task: "Task[Any, Any]", **kwargs: Any) -> None:
    if queue := _queue_of(task):
        beat(queue)


@signals.task_failure.connect
def _task_failed(sender: "Task[Any, Any]", exception: BaseException, **kwargs: Any) -> None:
    record_failure(sender.name, exception)


@signals.beat_init.connect
def _scheduler_started(**kwargs: Any) -> None:
    _scheduler_is_alive()
    signals.before_task_publish.connect(_scheduler_is_alive)


def _scheduler_is_alive(**kwargs: Any) -> None:
    try:
        beat(SCHEDULER)
    finally:
        connection.close()  # nothing else in that process would replace a broken one


@receiver(mail_abandoned)
def _mail_abandoned(error: Exception, **kwargs: Any) -> None:
    record_failure(MAIL, error)


def _queue_of(task: "Task[Any, Any]") -> str | None:
    """None for a task that no worker delivered."""
    return (task.request.delivery_info or {}).get("routing_key")
