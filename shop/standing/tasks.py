from celery import shared_task
from django.utils import timezone

from shop.standing.announcing import sweep


@shared_task
def sweep_standing_orders() -> None:
    sweep(timezone.now())
