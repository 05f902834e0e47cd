"""Signals become exceptions, so that `finally` blocks stop whatever a command started."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Terminated(SystemExit):
    """What KeyboardInterrupt is to SIGINT, for SIGTERM and SIGHUP."""


def raise_on_stop_signals() -> None:
    def terminate(number: int, _frame: FrameType | None) -> None:
        raise Terminated(128 + number)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, terminate)
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as under nohup
        signal.signal(signal.SIGHUP, terminate)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Finish cleaning up, even if Ctrl-C is pressed again."""
    handlers = {number: signal.signal(number, signal.SIG_IGN) for number in STOP_SIGNALS}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
