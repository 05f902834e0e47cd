"""A shop in Berlin that delivers on Thursdays, with its cut-off at 22:00 on Wednesdays."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from django.db.models import Sum

from shop.catalogue.models import Product
from shop.delivery.models import Slot
from shop.mail.models import Mail
from shop.mail.tasks import send_due_mail
from shop.orders.models import OPEN, OrderLine, Status
from shop.standing import announcing
from shop.standing.models import Occurrence
from shop.standing.schedule import Terms, save_standing
from tests import factories

WEEK = timedelta(weeks=1)
HOUR = timedelta(hours=1)


def at(month, day, hour=12, minute=0):
    """In a year with the calendar of 2027, and far enough off for mail to be due by then."""
    return datetime(2049, month, day, hour, minute, tzinfo=ZoneInfo("Europe/Berlin"))


START = at(2, 1)
THURSDAY = date(2049, 2, 4)
ANNOUNCED = at(2, 1, 22)
LAST_NOTICE = at(2, 3, 10)
CUTOFF = at(2, 3, 22)


def key(day=THURSDAY):
    return f"delivery-{day}-0900-1100"


def start(household, regulars, day=THURSDAY, now=START, **terms):
    address = household.addresses.first() or factories.address(household, phone="030 1234")
    quantities = {product.pk: quantity for product, quantity in regulars.items()}
    return save_standing(household, Terms(key(day), address=address, **terms), now, quantities)


def sweep(now):
    """With a mail server that works."""
    announcing.sweep(now)
    send_due_mail()


def stages():
    return list(Occurrence.objects.values_list("stage", flat=True))


def booked_days():
    return [
        slot.starts_at.date() for slot in Slot.objects.filter(booked__gt=0).order_by("starts_at")
    ]


def last_mail():
    return Mail.objects.latest("pk").body


def assert_books_balance():
    for slot in Slot.objects.all():
        held = Occurrence.objects.filter(slot=slot).count()
        assert slot.booked == held + slot.orders.exclude(status=Status.CANCELLED).count()
    for product in Product.objects.all():
        lines = OrderLine.objects.filter(product=product, order__status__in=OPEN)
        assert product.reserved == lines.aggregate(sum=Sum("quantity", default=0))["sum"]
