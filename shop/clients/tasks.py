from celery import shared_task
from django.utils import timezone

from shop.clients.idempotency import KEPT_FOR
from shop.clients.models import Answer, ApiToken
from shop.core.models import Tally


@shared_task
def forget_old_calls() -> None:
    now = timezone.now()
    Tally.objects.filter(ends_at__lt=now).delete()
    Answer.objects.filter(created_at__lt=now - KEPT_FOR).delete()
    ApiToken.objects.filter(expires_at__lt=now).delete()
