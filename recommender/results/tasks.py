from celery import shared_task
from django.utils import timezone

from recommender.results.counts import roll_up
from recommender.results.day_sales import add_up_sales
from recommender.results.trials import take_due_readings
from shop.core.current import open_shop


@shared_task
def sweep_results() -> None:
    now = timezone.now()
    with open_shop() as shop:
        roll_up(shop.day_of(now))
        take_due_readings(now)
        add_up_sales(shop.day_of(now))
