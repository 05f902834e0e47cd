"""Signals become exceptions, so that `finally` blocks stop whatever a command started."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import NoReturn

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
RETRY_SECONDS = 0.05

Handler = Callable[[int, FrameType | None], object] | signal.Handlers


class Terminated(SystemExit):
    """What KeyboardInterrupt is to SIGINT, for SIGTERM and SIGHUP."""


def raise_on_stop_signals() -> None:
    signal.signal(signal.SIGINT, _stop)
    signal.signal(signal.SIGTERM, _stop)
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as under nohup
        signal.signal(signal.SIGHUP, _stop)
    sys.unraisablehook = _raise_again


def _stop(number: int, _frame: FrameType | None) -> None:
    # A second exception would skip the clean-up that the first is about to begin.
    if not isinstance(sys.exception(), KeyboardInterrupt | Terminated):
        raise KeyboardInterrupt if number == signal.SIGINT else Terminated(128 + number)


def _raise_again(dropped: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception that strikes in a finaliser or a fork hook."""
    stop = dropped.exc_value
    if not isinstance(stop, KeyboardInterrupt | Terminated):
        sys.__unraisablehook__(dropped)
        return

    def raise_stop(*_: object) -> NoReturn:
        raise stop

    signal.signal(signal.SIGALRM, raise_stop)
    signal.setitimer(signal.ITIMER_REAL, RETRY_SECONDS)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Finish cleaning up, even if Ctrl-C is pressed meanwhile."""
    with _handled_by(signal.SIG_IGN):
        yield


@contextmanager
def stop_postponed() -> Iterator[None]:
    """Finish a step that must not be left half done, and only then heed a stop signal."""
    received: list[int] = []
    with _handled_by(lambda number, _frame: received.append(number)):
        yield
    for number in received:
        signal.raise_signal(number)


@contextmanager
def _handled_by(handler: Handler) -> Iterator[None]:
    heeded = (number for number in STOP_SIGNALS if signal.getsignal(number) is not signal.SIG_IGN)
    previous = {number: signal.signal(number, handler) for number in heeded}
    try:
        yield
    finally:
        for number, original in previous.items():
            signal.signal(number, original)
