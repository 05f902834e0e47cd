from typing import Literal

from django.conf import settings
from django.db.models import prefetch_related_objects
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from shop.accounts.models import User
from shop.core.current import open_shop
from shop.mail.outbox import queue_mail
from shop.orders.models import Order

SUBJECTS = {
    "placed": _("%(shop)s: order %(number)s is confirmed"),
    "amended": _("%(shop)s: order %(number)s has been changed"),
    "cancelled": _("%(shop)s: order %(number)s has been cancelled"),
}


def notify(
    order: Order, event: Literal["placed", "amended", "cancelled"], reason: str = ""
) -> None:
    prefetch_related_objects([order], "lines", "discounts")
    mail_about(order, SUBJECTS[event], "orders/notice.txt", event=event, reason=reason)


def recipients(household_id: int) -> list[str]:
    members = User.objects.filter(household=household_id, is_active=True)
    return list(members.values_list("email", flat=True))


def mail_about(order: Order, subject: StrOrPromise, template: str, **context: object) -> None:
    """Mail everyone in the household. The subject can name the `shop` and the order's `number`."""
    with open_shop() as shop:
        link = settings.SITE_URL + order.get_absolute_url()
        body = render_to_string(template, {"shop": shop, "order": order, "link": link, **context})
    subject = str(subject) % {"shop": shop.name, "number": order.number}
    for email in recipients(order.household_id):
        queue_mail(email, subject, body)
