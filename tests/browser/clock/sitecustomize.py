"""On a shop's PYTHONPATH, this lets a test set the clock of all its processes through a file."""

import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.utils import timezone

from config.settings.application import CELERY_BEAT_SCHEDULE

SECONDS_AHEAD = Path(os.environ["TEST_CLOCK_FILE"])


def now():
    return datetime.now(UTC) + timedelta(seconds=float(SECONDS_AHEAD.read_text()))


timezone.now = now
for sweep in CELERY_BEAT_SCHEDULE.values():
    sweep["schedule"] = 2
