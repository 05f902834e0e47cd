"""Keeping a standing order's occurrences, and the places that they hold, true to its schedule."""

from datetime import date, datetime, time, timedelta

from django.db.models import Q
from django.utils.translation import gettext as _

from shop.accounts.models import Household
from shop.core.current import current_shop
from shop.core.errors import Refusal
from shop.core.locks import lock_one
from shop.delivery.models import ClosedDay, SlotPattern
from shop.delivery.slots import Opening, book_slot, lock_slots, release_slot, shop_time, timetable
from shop.standing.models import PENDING, Occurrence, Stage, StandingOrder, leaves_notice, week_of

# How soon a place that has come free, or a change to the weekly slots, is noticed.
CHECK_EVERY = timedelta(hours=1)


def lock_standing(standing: StandingOrder) -> StandingOrder:
    """As it is now, with its household locked."""
    household = lock_one(Household.objects.all(), standing.household_id)
    standing = StandingOrder.objects.select_related("address").get(pk=standing.pk)
    standing.household = household
    return standing


def window_problem(standing: StandingOrder) -> str:
    patterns = SlotPattern.objects.filter(
        method=standing.method,
        starts=standing.starts,
        ends=standing.ends,
        weekdays__contains=[standing.first_day.weekday()],
    )
    return "" if patterns.exists() else _("We no longer offer that time. Please choose another.")


def openings_of(standing: StandingOrder, days: list[date]) -> dict[date, Opening]:
    return {each.day: each for each in timetable(days) if standing.is_window_of(each)}


def hold_places(standing: StandingOrder, now: datetime) -> None:
    """Release what it no longer needs, take what it lacks, and save it.

    The caller has locked it, and no slot. A week that has been ordered or called off stays so.
    """
    shop = current_shop()
    today = shop.day_of(now)
    days = standing.days_from(today) if standing.is_active else []
    offered = openings_of(standing, days)
    closed = set(ClosedDay.objects.filter(day__in=days).values_list("day", flat=True))
    current = standing.occurrences.filter(Q(week__gte=week_of(today)) | Q(stage__in=PENDING))
    by_week = {each.week: each for each in current.select_related("slot")}
    lock_slots(offered.values(), also=[each.slot_id for each in by_week.values()])

    for each in list(by_week.values()):
        # One that is missed for a day still ahead, as on a closed day, may do on another.
        movable = each.stage == Stage.MISSED and each.day > today and each.order_id is None
        unwanted = each.stage in PENDING and not standing.runs_on(each.day)
        if unwanted or (movable and not standing.falls_on(each.day)):
            release_slot(each.slot_id)
            by_week.pop(each.week).delete()
    for day in days:
        opening = offered.get(day)
        cutoff_at = opening.cutoff_at if opening else shop_time(shop, day, time.min)
        occurrence = by_week.get(week_of(day))
        if occurrence is None and leaves_notice(cutoff_at, now):
            occurrence = by_week[week_of(day)] = Occurrence(standing=standing, week=week_of(day))
        if occurrence is None or occurrence.stage == Stage.ORDERED:
            continue
        occurrence.day, occurrence.cutoff_at = day, cutoff_at
        has_place = opening and opening.is_for(occurrence.slot) and day not in closed
        if occurrence.stage in PENDING and not has_place:
            _take_place(occurrence, opening)
        occurrence.save()

    announcements = [each.announce_at for each in by_week.values() if each.stage in PENDING]
    standing.check_at = min([now + CHECK_EVERY, *announcements]) if standing.is_active else None
    standing.save()


def call_off(occurrence: Occurrence, stage: Stage, reason: str = "") -> None:
    """Give up its place, if it has one."""
    release_slot(occurrence.slot_id)
    occurrence.stage, occurrence.slot, occurrence.reason = stage, None, reason
    occurrence.save()


def not_offered() -> Refusal:
    return Refusal("slot_closed", _("We do not offer your time on that day."))


def _take_place(occurrence: Occurrence, opening: Opening | None) -> None:
    release_slot(occurrence.slot_id)
    try:
        if opening is None:
            raise not_offered()
        occurrence.stage, occurrence.slot, occurrence.reason = Stage.HELD, book_slot(opening), ""
    except Refusal as refusal:
        reason = _("Your slot is full.") if refusal.code == "slot_full" else refusal.message
        occurrence.stage, occurrence.slot, occurrence.reason = Stage.WAITING, None, reason
