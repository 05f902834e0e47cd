from collections.abc import Collection
from datetime import date
from typing import Any

from celery import shared_task
from celery.exceptions import SoftTimeLimitExceeded
from django.db import OperationalError
from django.dispatch import receiver
from django.utils import timezone

from recommender import fitting
from recommender.type_assignment import assign_types
from shop.accounts.evidence import evidence_changed
from shop.core.background import send_on_commit
from shop.core.current import current_shop
from shop.core.locks import sole_turn

BATCH = 25
# Well within what a queue holds. The next sweep takes the rest.
MAX_HOUSEHOLDS_A_SWEEP = 100_000


@shared_task
def refit_household(household_id: int) -> None:
    fitting.refit_household(household_id, _today())


@shared_task
def refit_households(household_ids: list[int]) -> None:
    """One that fails would otherwise keep the rest of its batch stale, sweep after sweep."""
    failures = []
    for household_id in household_ids:
        try:
            refit_household(household_id)
        except (OperationalError, SoftTimeLimitExceeded):
            raise
        except Exception as error:
            error.add_note(f"While fitting household {household_id}")
            failures.append(error)
    if failures:
        raise failures[0]


@shared_task
def catch_up() -> None:
    """The sweep. It queues behind its own batches, so it does not send them twice."""
    with sole_turn("catch_up") as is_ours:  # a shop-wide fit can outlast the sweep's minute
        if is_ours:
            _catch_up(_today())


def _catch_up(today: date) -> None:
    assign_types()
    if fitting.shop_is_stale(today):
        fitting.refit_shop(today)
    ids = fitting.stale_households(today).values_list("pk", flat=True)
    stale = list(ids[:MAX_HOUSEHOLDS_A_SWEEP])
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
