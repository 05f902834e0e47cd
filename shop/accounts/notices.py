from django.conf import settings
from django.template.loader import render_to_string
from django_stubs_ext import StrOrPromise

from shop.core.current import open_shop
from shop.mail.models import Mail
from shop.mail.outbox import queue_mail


def write_to(recipient: str, subject: StrOrPromise, template: str, **context: object) -> Mail:
    """Links start with `site`, which no request can influence."""
    with open_shop() as shop:
        body = render_to_string(template, {"shop": shop, "site": settings.SITE_URL, **context})
    return queue_mail(recipient, f"{shop.name}: {subject}", body.strip() + "\n")
