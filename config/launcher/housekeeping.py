"""Caps on the files that a running shop adds to its data folder."""

import os
import shutil
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from config.home import Home

LOG_BYTES = 10 * 2**20
OLD_LOGS_KEPT = 4
MAIL_KEPT = 1000


def tidy(home: Home) -> None:
    with suppress(OSError):  # another command on this folder got there first
        for log in home.logs.glob("*.log"):
            if log.stat().st_size > LOG_BYTES:
                _rotate(log)
        for letter in sorted(home.mail.iterdir())[:-MAIL_KEPT]:  # they are named by the time
            letter.unlink()


def _rotate(log: Path) -> None:
    """Copy and truncate: several processes append to a log, and PostgreSQL cannot reopen its."""
    older = [log.with_suffix(f".log.{number}") for number in range(OLD_LOGS_KEPT, 0, -1)]
    for target, source in pairwise(older):
        with suppress(FileNotFoundError):
            source.replace(target)
    with suppress(OSError):  # on a full disk, making room matters more
        shutil.copy(log, older[-1])
    os.truncate(log, 0)
