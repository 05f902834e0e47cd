import threading
from types import SimpleNamespace

import pytest

from config.celery import BULK_QUEUE, DEFAULT_QUEUE, app
from config.launcher import backlog
from evaluation.status.queues import Backlog
from shop.core import background


@pytest.mark.django_db
def test_a_broker_that_never_answers_holds_no_caller_and_only_a_few_threads(
    monkeypatch, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(background, "PATIENCE_SECONDS", 0.01)
    monkeypatch.setattr(background, "_overdue", overdue := set())
    thawed, sent = threading.Event(), []
    task = SimpleNamespace(delay=lambda number: thawed.wait() and sent.append(number))

    def send(numbers):
        with django_capture_on_commit_callbacks(execute=True):
            for number in numbers:
                background.send_on_commit(task, number)

    try:
        send(range(100))
    finally:
        thawed.set()
    for sender in overdue:
        sender.join()
    monkeypatch.setattr(background, "PATIENCE_SECONDS", None)
    send([100])
    assert sorted(sent) == [*range(background.MAX_OVERDUE), 100]


def test_only_a_queue_past_its_cap_is_emptied(monkeypatch):
    waiting = {DEFAULT_QUEUE: backlog.MAX_WAITING, BULK_QUEUE: backlog.MAX_WAITING + 1}
    monkeypatch.setattr(backlog, "backlogs", lambda: {q: Backlog(n) for q, n in waiting.items()})
    monkeypatch.setattr(backlog.connection, "close", lambda: None)
    for queue in waiting:
        app.send_task("probe", queue=queue)
    backlog.empty_overfull_queues()
    with app.connection_for_write() as link:
        assert [queue for queue in waiting if link.default_channel.queue_purge(queue)] == [
            DEFAULT_QUEUE
        ]
