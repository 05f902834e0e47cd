"""Closing a day that has been booked."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from shop.accounts.models import Household
from shop.core.current import current_shop
from shop.core.errors import Refusal
from shop.core.locks import lock_one
from shop.delivery.contacts import Contact, households_to_contact
from shop.delivery.models import ClosedDay
from shop.delivery.slots import lock_slots, timetable
from shop.orders.lifecycle import cancel_order
from shop.orders.models import OPEN, Order
from shop.standing.announcing import miss
from shop.standing.models import PENDING, Occurrence


@dataclass(frozen=True)
class Affected(Contact):
    orders: list[Order]
    # Its standing order falls on the day, and has not been announced yet.
    standing: bool


def affected_by(day: date) -> list[Affected]:
    # Occurrences first: one that is announced in between is then seen twice, not missed.
    standing = set(_occurrences(day).values_list("standing__household", flat=True))
    orders = defaultdict(list)
    for order in _orders(day).select_related("slot"):
        orders[order.household_id].append(order)
    households = households_to_contact(standing | orders.keys())
    return [Affected(each, orders[each.pk], each.pk in standing) for each in households]


def close_day(day: date, reason: str, now: datetime) -> list[Affected]:
    """Cancel, release and tell. If it is cut short, doing it again deals with the rest."""
    if day < current_shop().day_of(now):
        raise Refusal("day_past", _("That day is over."))
    with transaction.atomic():
        # Bookings under way finish first, and those that follow find the day closed.
        lock_slots(timetable([day]))
        closed = ClosedDay.objects.update_or_create(day=day, defaults={"reason": reason})[0]
    affected = affected_by(day)
    for each in affected:
        while _clear_next(each.household, closed, now):
            pass
    return affected


@transaction.atomic
def _clear_next(household: Household, closed: ClosedDay, now: datetime) -> bool:
    """A transaction a booking, as each takes its locks in order from the household down."""
    lock_one(Household.objects.all(), household.pk)
    if occurrence := _occurrences(closed.day).filter(standing__household=household).first():
        miss(occurrence, closed.notice, can_retry=False)
    elif order := _orders(closed.day).filter(household=household).first():
        again = _("To have it on another day, open the order and choose Order again.")
        cancel_order(order, now, by_staff=True, reason=f"{closed.notice} {again}")
    else:
        return False
    return True


def _occurrences(day: date) -> QuerySet[Occurrence]:
    return Occurrence.objects.filter(day=day, stage__in=PENDING)


def _orders(day: date) -> QuerySet[Order]:
    hours = current_shop().days(day, day)
    return Order.objects.filter(status__in=OPEN, slot__starts_at__range=hours)
