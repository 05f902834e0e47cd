from datetime import datetime
from typing import Any, Literal

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from shop.core.current import open_shop
from shop.mail.models import Mail
from shop.mail.outbox import queue_mail
from shop.orders.notices import recipients
from shop.standing.models import Occurrence, StandingOrder

SUBJECTS = {
    "announced": _("%s: your standing order is ready to check"),
    "missed": _("%s: there is no standing order this time"),
    "paused": _("%s: your standing order is paused"),
    "recalled": _("%s: one of your regulars has been recalled"),
}


def tell(
    standing: StandingOrder,
    event: Literal["announced", "missed", "paused", "recalled"],
    send_by: datetime | None = None,
    **context: Any,
) -> list[Mail]:
    with open_shop() as shop:
        context |= {"shop": shop, "standing": standing, "site": settings.SITE_URL}
        body = render_to_string(f"standing/{event}.txt", context)
    subject = SUBJECTS[event] % shop.name
    return [queue_mail(to, subject, body, send_by) for to in recipients(standing.household_id)]


def withdraw_notice(occurrence: Occurrence) -> bool:
    """Drop its mails that are still queued. True if the mail server has taken any of them."""
    # A mail that is being sent is locked, so this waits for the outcome.
    unsent, _by_model = Mail.objects.filter(pk__in=occurrence.notice_ids).delete()
    taken = unsent < len(occurrence.notice_ids)
    occurrence.notice_ids, occurrence.notice_by = [], None
    occurrence.save()
    return taken
