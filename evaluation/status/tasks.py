from celery import shared_task
from django.db import transaction
from django.utils import timezone

from evaluation.status.evaluating import evaluate_one, want_all
from shop.core.background import send_on_commit


@shared_task
def evaluate_next() -> None:
    """One subject a task, so that the refits in the same queue have their turn in between."""
    if evaluate_one(timezone.now()):
        send_on_commit(evaluate_next)


@transaction.atomic
def request_evaluation() -> None:
    want_all()
    send_on_commit(evaluate_next)
