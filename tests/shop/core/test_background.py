from threading import Event, Thread
from types import SimpleNamespace

from shop.core import background
from shop.core.signals import database_closing


def test_a_command_finishes_a_slow_send_before_it_lets_go_of_the_database(
    db, monkeypatch, django_capture_on_commit_callbacks
):
    awaited, sent = Event(), []

    class Sender(Thread):
        """Its broker answers only once somebody waits without a limit."""

        def join(self, timeout=None):
            if timeout is None:
                awaited.set()
                super().join()

    monkeypatch.setattr(background, "Thread", Sender)
    monkeypatch.setattr(background, "_overdue", set())
    monkeypatch.setattr(background, "PATIENCE_SECONDS", 0)
    task = SimpleNamespace(delay=lambda number: awaited.wait(30) and sent.append(number))
    with django_capture_on_commit_callbacks(execute=True):
        background.send_on_commit(task, 7)
    assert sent == []
    database_closing.send(None)
    assert sent == [7]
