"""The `larder` command, with more tasks for tests to send, and a hasty `beat`."""

import os
import signal
import sys
from pathlib import Path

from config.celery import app
from config.cli import main
from config.waiting import wait_until


@app.task(name="probe")
def probe(name, *, hold=False):
    """Write the worker's process id in a file; if asked, stay busy until the file is deleted."""
    mark = Path(name)
    draft = mark.with_suffix(".draft")
    draft.write_text(str(os.getpid()))
    draft.rename(mark)
    wait_until(lambda: not (hold and mark.exists()), seconds=600)


@app.task(name="overrun")
def overrun():
    """Bring the time limit forward, and stay busy."""
    assert signal.alarm(1), "no limit was set"
    wait_until(lambda: False, seconds=600)


if sys.argv[1] == "beat":
    # Not above: `up` sets variables that the settings read.
    from config.settings.application import CELERY_BEAT_SCHEDULE

    CELERY_BEAT_SCHEDULE["shop.mail.tasks.send_due_mail"]["schedule"] = 0.5
main()
