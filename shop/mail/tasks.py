import logging
from datetime import timedelta

from celery import shared_task
from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from shop.mail.models import Mail

logger = logging.getLogger(__name__)

# The wait doubles from a minute, so the last attempt comes after about five and a half days.
MAX_ATTEMPTS = 14

# Sent with the `error` of a message's last attempt.
mail_abandoned = Signal()


@shared_task
def send_due_mail() -> None:
    while _send_next():
        pass


@transaction.atomic
def _send_next() -> bool:
    now = timezone.now()
    due = Mail.objects.filter(due_at__lte=now).exclude(send_by__lte=now).order_by("due_at")
    mail = due.select_for_update(skip_locked=True).first()
    if mail is None:
        return False
    try:
        mail.message().send()
    except Exception as error:  # whatever is wrong with one mail must not hold up the rest
        mail.due_at = now + timedelta(minutes=2**mail.attempts)
        mail.attempts += 1
        logger.warning("Mail %d, attempt %d of %d: %s", mail.pk, mail.attempts, MAX_ATTEMPTS, error)
        if mail.attempts < MAX_ATTEMPTS:
            mail.save()
            return True
        mail_abandoned.send(Mail, error=error)
    mail.delete()
    return True
