from collections.abc import Collection
from datetime import date
from typing import Any

from celery import shared_task
from django.dispatch import receiver
from django.utils import timezone

from recommender import fitting
from recommender.type_assignment import assign_types
from shop.accounts.evidence import evidence_changed
from shop.core.background import send_on_commit
from shop.core.current import current_shop

BATCH = 25


@shared_task
def refit_household(household_id: int) -> None:
    fitting.refit_household(household_id, _today())


@shared_task
def refit_households(household_ids: list[int]) -> None:
    for household_id in household_ids:
        refit_household(household_id)


@shared_task
def catch_up() -> None:
    """The sweep. It queues behind its own batches, so it does not send them twice."""
    today = _today()
    assign_types()
    if fitting.shop_is_stale(today):
        fitting.refit_shop(today)
    stale = list(fitting.stale_households(today).values_list("pk", flat=True))
    for start in range(0, len(stale), BATCH):
        refit_households.delay(stale[start : start + BATCH])


@receiver(evidence_changed)
def refit_soon(household_ids: Collection[int], **kwargs: Any) -> None:
    if len(household_ids) == 1:
        send_on_commit(refit_household, *household_ids)
    elif household_ids:
        send_on_commit(catch_up)


def _today() -> date:
    return current_shop().day_of(timezone.now())
