"""Stop signals that arrive at the worst moment, each in a Python of its own."""

import subprocess
import sys

import pytest

PRELUDE = """
import os, signal, time
from config.interrupts import Terminated, raise_on_stop_signals
raise_on_stop_signals()
"""
IN_A_FINALISER = """
class Doomed:
    def __del__(self):
        signal.raise_signal(signal.{name})
try:
    Doomed()
    time.sleep(30)
except (KeyboardInterrupt, Terminated):
    print("stopped")
"""
DURING_A_FORK = """
import multiprocessing
from config.launcher import supervisor
supervisor.disconnect = lambda: None  # there is no database
os.register_at_fork(after_in_parent=lambda: signal.raise_signal(signal.{name}))
try:
    supervisor.run_to_end(dict(sleeper=lambda: time.sleep(30)))
except (KeyboardInterrupt, Terminated):
    print("stopped", *multiprocessing.active_children())
"""
WITH_ANOTHER = """
import multiprocessing
from config.launcher import supervisor
supervisor.disconnect = lambda: None
both = [signal.SIGHUP, signal.{name}]
signal.signal(signal.SIGHUP, signal.getsignal(signal.SIGTERM))  # even under nohup
try:
    with supervisor.running(dict(sleeper=lambda: time.sleep(30)), grace_seconds=0):
        signal.pthread_sigmask(signal.SIG_BLOCK, both)
        for number in both:
            signal.raise_signal(number)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, both)
except (KeyboardInterrupt, Terminated):
    print("stopped", *multiprocessing.active_children())
"""
MOMENTS = {"finaliser": IN_A_FINALISER, "fork": DURING_A_FORK, "another": WITH_ANOTHER}


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
@pytest.mark.parametrize("moment", MOMENTS)
def test_a_stop_signal_is_never_lost(moment, name):
    program = PRELUDE + MOMENTS[moment].format(name=name)
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("stopped\n", "")
