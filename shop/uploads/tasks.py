from datetime import timedelta

from celery import shared_task
from django.db import transaction
from django.utils import timezone

from shop.uploads.models import WORKING, Upload
from shop.uploads.running import work_on

KEPT_DAYS = 7


@shared_task
def run_upload(pk: int) -> None:
    work_on(pk, timezone.now())


@shared_task
def sweep_uploads() -> None:
    """Forgets old uploads, and takes up those whose message was lost or whose worker died."""
    old = Upload.objects.filter(created_at__lt=timezone.now() - timedelta(days=KEPT_DAYS))
    with transaction.atomic():
        idle = list(old.select_for_update(skip_locked=True).values_list("pk", flat=True))
        Upload.objects.filter(pk__in=idle).delete()
    for pk in Upload.objects.filter(stage__in=WORKING).order_by("pk").values_list("pk", flat=True):
        run_upload(pk)
