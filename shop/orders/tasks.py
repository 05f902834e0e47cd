from celery import shared_task
from django.utils import timezone

from shop.orders.lifecycle import close_orders


@shared_task
def close_due_orders() -> None:
    close_orders(timezone.now())
