"""The `larder` command, with one more task for tests to send."""

import os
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


main()
