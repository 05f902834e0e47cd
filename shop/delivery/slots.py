"""Slots are worked out from the weekly pattern when asked for, so no job has to create them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from shop.core.current import current_shop
from shop.core.errors import Refusal
from shop.core.locks import lock
from shop.core.models import Shop
from shop.core.statements import statement
from shop.delivery.models import ClosedDay, Method, Slot, SlotPattern

DAYS_AHEAD = 14


@dataclass(frozen=True)
class Opening:
    """A slot that can be chosen, unless it is full."""

    method: str
    day: date
    # By the shop's clock, as the pattern has them.
    starts: time
    ends: time
    starts_at: datetime
    ends_at: datetime
    cutoff_at: datetime
    fee: int
    capacity: int
    booked: int

    @property
    def key(self) -> str:
        return f"{self.method}-{self.day}-{self.starts:%H%M}-{self.ends:%H%M}"

    @property
    def hours(self) -> str:
        return f"{self.starts:%H:%M}\N{EN DASH}{self.ends:%H:%M}"

    @property
    def places_left(self) -> int:
        return max(0, self.capacity - self.booked)

    def is_for(self, slot: Slot | None) -> bool:
        window = self.method, self.starts_at, self.ends_at
        return slot is not None and window == (slot.method, slot.starts_at, slot.ends_at)


def openings(now: datetime) -> list[Opening]:
    """Every slot before its cut-off in the days ahead, earliest first."""
    today = current_shop().day_of(now)
    patterns = _patterns(today)
    closed = set(patterns[0].closed_days) if patterns else set()
    days = {today + timedelta(days=ahead) for ahead in range(DAYS_AHEAD + 1)} - closed
    return [opening for opening in _lay_out(patterns, days) if now < opening.cutoff_at]


def timetable(days: Collection[date]) -> list[Opening]:
    """What the weekly slots give on these days, earliest first, be they closed or past."""
    return _lay_out(_patterns(min(days)), days) if days else []


@statement
def _patterns(first_day: date) -> QuerySet[Any]:
    """Each brings the closed days along, which spares the checkout a query."""
    closed = ClosedDay.objects.filter(day__gte=first_day).values("day")
    patterns = SlotPattern.objects.annotate(closed_days=ArraySubquery(closed))
    return patterns.order_by("starts", "ends", "method")


@statement
def _bookings(since: datetime) -> QuerySet[Slot, tuple[str, datetime, datetime, int]]:
    slots = Slot.objects.filter(starts_at__gte=since)
    return slots.values_list("method", "starts_at", "ends_at", "booked")


def _lay_out(patterns: Sequence[SlotPattern], days: Collection[date]) -> list[Opening]:
    if not days:
        return []
    shop = current_shop()
    booked = {
        (method, starts_at, ends_at): count
        for method, starts_at, ends_at, count in _bookings(shop_time(shop, min(days), time.min))
    }
    return [
        opening
        for day in sorted(days)
        for pattern in patterns
        if day.weekday() in pattern.weekdays
        # The hour that is skipped in spring can swallow a slot.
        if (opening := _opening(shop, pattern, day, booked)).starts_at < opening.ends_at
    ]


def shop_time(shop: Shop, day: date, at: time) -> datetime:
    return datetime.combine(day, at, shop.zone).astimezone(UTC)


def find_opening(key: str, now: datetime) -> Opening:
    for opening in openings(now):
        if opening.key == key:
            return opening
    raise Refusal("slot_closed", _("That slot is no longer open. Please choose another."))


def require_place(opening: Opening) -> None:
    if not opening.places_left:
        raise Refusal("slot_full", _("That slot has just filled up. Please choose another."))


def require_open_day(day: date) -> None:
    if closed := ClosedDay.objects.filter(day=day).first():
        raise Refusal("slot_closed", closed.notice)


def lock_slots(wanted: Iterable[Opening], also: Iterable[int | None] = ()) -> list[Slot]:
    """The slots of these openings, locked in one go with those that have the ids in `also`."""
    ids = [
        Slot.objects.get_or_create(
            method=each.method,
            starts_at=each.starts_at,
            ends_at=each.ends_at,
            defaults={"capacity": each.capacity},
        )[0].pk
        for each in wanted
    ]
    slots = {
        slot.pk: slot for slot in lock(Slot.objects.filter(pk__in=[*ids, *filter(None, also)]))
    }
    return [slots[pk] for pk in ids]


def book_slot(opening: Opening, instead_of: int | None = None) -> Slot:
    """Take a place in it, giving up the one in another slot, with the id `instead_of`."""
    [slot] = lock_slots([opening], also=[instead_of])
    # Under the lock, which closing a day takes too: no booking slips in behind it.
    require_open_day(opening.day)
    require_place(replace(opening, booked=slot.booked))
    Slot.objects.filter(pk=slot.pk).update(booked=F("booked") + 1, capacity=opening.capacity)
    release_slot(instead_of)
    return slot


def release_slot(pk: int | None) -> None:
    if pk is not None:
        Slot.objects.filter(pk=pk).update(booked=F("booked") - 1)


def _opening(
    shop: Shop, pattern: SlotPattern, day: date, booked: dict[tuple[str, datetime, datetime], int]
) -> Opening:
    starts_at, ends_at = shop_time(shop, day, pattern.starts), shop_time(shop, day, pattern.ends)
    cutoff_at = shop_time(shop, day - timedelta(days=pattern.cutoff_days), pattern.cutoff_time)
    usual_fee = shop.delivery_fee if pattern.method == Method.DELIVERY else shop.collection_fee
    return Opening(
        method=pattern.method,
        day=day,
        starts=pattern.starts,
        ends=pattern.ends,
        starts_at=starts_at,
        ends_at=ends_at,
        cutoff_at=min(cutoff_at, starts_at),
        fee=usual_fee if pattern.fee is None else pattern.fee,
        capacity=pattern.capacity,
        booked=booked.get((pattern.method, starts_at, ends_at), 0),
    )
