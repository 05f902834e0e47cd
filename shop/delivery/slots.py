"""Slots are worked out from the weekly pattern when asked for, so no job has to create them."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta

from django.db.models import F
from django.utils.translation import gettext as _

from shop.core.current import current_shop
from shop.core.errors import Refusal
from shop.core.locks import lock
from shop.core.models import Shop
from shop.delivery.models import ClosedDay, Method, Slot, SlotPattern

DAYS_AHEAD = 14


@dataclass(frozen=True)
class Opening:
    """A slot that can be chosen, unless it is full."""

    key: str
    method: str
    day: date
    hours: str
    starts_at: datetime
    ends_at: datetime
    cutoff_at: datetime
    fee: int
    capacity: int
    booked: int

    @property
    def places_left(self) -> int:
        return max(0, self.capacity - self.booked)

    def is_for(self, slot: Slot | None) -> bool:
        window = self.method, self.starts_at, self.ends_at
        return slot is not None and window == (slot.method, slot.starts_at, slot.ends_at)


def openings(now: datetime) -> list[Opening]:
    """Every slot before its cut-off in the days ahead, earliest first."""
    shop = current_shop()
    today = shop.day_of(now)
    closed = set(ClosedDay.objects.filter(day__gte=today).values_list("day", flat=True))
    booked = {
        (method, starts_at, ends_at): count
        for method, starts_at, ends_at, count in Slot.objects.filter(starts_at__gt=now).values_list(
            "method", "starts_at", "ends_at", "booked"
        )
    }
    patterns = list(SlotPattern.objects.order_by("starts", "ends", "method"))
    return [
        opening
        for day in (today + timedelta(days=ahead) for ahead in range(DAYS_AHEAD + 1))
        if day not in closed
        for pattern in patterns
        if day.weekday() in pattern.weekdays
        if now < (opening := _opening(shop, pattern, day, booked)).cutoff_at
        # The hour that is skipped in spring can swallow a slot.
        if opening.starts_at < opening.ends_at
    ]


def find_opening(key: str, now: datetime) -> Opening:
    for opening in openings(now):
        if opening.key == key:
            return opening
    raise Refusal("slot_closed", _("That slot is no longer open. Please choose another."))


def require_place(opening: Opening) -> None:
    if not opening.places_left:
        raise Refusal("slot_full", _("That slot has just filled up. Please choose another."))


def book_slot(opening: Opening, instead_of: int | None = None) -> Slot:
    """Take a place in it, giving up the one in another slot, with the id `instead_of`."""
    window = {"method": opening.method, "starts_at": opening.starts_at, "ends_at": opening.ends_at}
    pk = Slot.objects.get_or_create(**window, defaults={"capacity": opening.capacity})[0].pk
    slot = {each.pk: each for each in lock(Slot.objects.filter(pk__in=[pk, instead_of or pk]))}[pk]
    require_place(replace(opening, booked=slot.booked))
    Slot.objects.filter(pk=pk).update(booked=F("booked") + 1, capacity=opening.capacity)
    release_slot(instead_of)
    return slot


def release_slot(pk: int | None) -> None:
    if pk is not None:
        Slot.objects.filter(pk=pk).update(booked=F("booked") - 1)


def _opening(
    shop: Shop, pattern: SlotPattern, day: date, booked: dict[tuple[str, datetime, datetime], int]
) -> Opening:
    def moment(on: date, at: time) -> datetime:
        return datetime.combine(on, at, shop.zone).astimezone(UTC)

    starts_at, ends_at = moment(day, pattern.starts), moment(day, pattern.ends)
    cutoff_at = moment(day - timedelta(days=pattern.cutoff_days), pattern.cutoff_time)
    usual_fee = shop.delivery_fee if pattern.method == Method.DELIVERY else shop.collection_fee
    return Opening(
        key=f"{pattern.method}-{day}-{pattern.starts:%H%M}-{pattern.ends:%H%M}",
        method=pattern.method,
        day=day,
        hours=f"{pattern.starts:%H:%M}\N{EN DASH}{pattern.ends:%H:%M}",
        starts_at=starts_at,
        ends_at=ends_at,
        cutoff_at=min(cutoff_at, starts_at),
        fee=usual_fee if pattern.fee is None else pattern.fee,
        capacity=pattern.capacity,
        booked=booked.get((pattern.method, starts_at, ends_at), 0),
    )
