from datetime import timedelta

from celery import shared_task
from django.contrib.admin.models import LogEntry
from django.utils import timezone

ADMIN_LOG_KEPT = timedelta(days=2 * 366)


@shared_task
def forget_old_edits() -> None:
    LogEntry.objects.filter(action_time__lt=timezone.now() - ADMIN_LOG_KEPT).delete()
