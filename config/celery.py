"""The Celery app. Its options are the settings that start with CELERY_."""

import os
import sys

from celery import Celery
from kombu.transport import TRANSPORT_ALIASES

DEFAULT_QUEUE = "celery"
BULK_QUEUE = "bulk"
FILES_QUEUE = "files"  # or an upload would wait for every household's nightly refit
QUEUES = (DEFAULT_QUEUE, BULK_QUEUE, FILES_QUEUE)
# After which a task fails.
TASK_SECONDS = {DEFAULT_QUEUE: 15 * 60, BULK_QUEUE: 2 * 3600, FILES_QUEUE: 2 * 3600}
DATABASE_BROKER = "larder://database"

TRANSPORT_ALIASES["larder"] = "config.broker:Transport"
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

_import_path = sys.path.copy()
app = Celery("larder")
sys.path[:] = _import_path  # Celery puts the working folder first, where it would shadow packages

app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
