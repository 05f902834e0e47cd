"""What waits in the broker."""

import threading
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from queue import Empty, SimpleQueue
from typing import Any

from celery import current_app
from django.conf import settings
from django.db import DatabaseError, connection, transaction
from kombu import Connection
from kombu.exceptions import ChannelError

PATIENCE_SECONDS = 2
DATABASE_SCHEME = "larder://"


@dataclass(frozen=True)
class Backlog:
    waiting: int
    # Only the database's queues tell.
    oldest_at: datetime | None = None


def queue_names() -> list[str]:
    routed = {route["queue"] for route in settings.CELERY_TASK_ROUTES.values()}
    return [current_app.conf.task_default_queue, *sorted(routed)]


def backlogs() -> dict[str, Backlog] | None:
    """By queue. None if the broker does not answer."""
    url = settings.CELERY_BROKER_URL
    return _in_database() if url.startswith(DATABASE_SCHEME) else _within_patience(url)


def _in_database() -> dict[str, Backlog] | None:
    statement = """
        SELECT name, queue_length, scrape_time - oldest_msg_age_sec * interval '1 second'
        FROM unnest(%s::text[]) name, pgmq.metrics(name)
    """
    with suppress(DatabaseError), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(statement, [queue_names()])
        return {name: Backlog(waiting, oldest) for name, waiting, oldest in cursor.fetchall()}
    return None


def _within_patience(url: str) -> dict[str, Backlog] | None:
    """In a thread, since no socket's timeout covers looking up a name."""
    answer: SimpleQueue[dict[str, Backlog] | None] = SimpleQueue()
    threading.Thread(target=lambda: answer.put(_through_kombu(url)), daemon=True).start()
    with suppress(Empty):
        return answer.get(timeout=PATIENCE_SECONDS)
    return None


def _through_kombu(url: str) -> dict[str, Backlog] | None:
    timeouts = ("socket_connect_timeout", "socket_timeout", "read_timeout", "write_timeout")
    options = dict.fromkeys(timeouts, PATIENCE_SECONDS) | {"max_retries": 0}
    with (
        suppress(Exception),  # each transport has its own, even for a missing library
        Connection(url, connect_timeout=PATIENCE_SECONDS, transport_options=options) as link,
    ):
        return {name: Backlog(_length(link, name)) for name in queue_names()}
    return None


def _length(link: Connection, name: str) -> int:
    channel: Any = link.channel()
    try:
        waiting: int = channel.queue_declare(name, passive=True).message_count
    except ChannelError:  # Redis has no key for an empty queue
        return 0
    return waiting
