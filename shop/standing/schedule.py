"""What a household does with its standing order. An order that has been announced stands."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime

from django.db import transaction
from django.utils.translation import gettext as _

from shop.accounts.models import Household
from shop.core.current import current_shop
from shop.core.errors import Refusal
from shop.core.locks import lock_one
from shop.delivery.addresses import require_deliverable, save_address
from shop.delivery.models import Address, Method
from shop.delivery.slots import Opening, find_opening, openings
from shop.orders.lifecycle import cancel_order
from shop.standing.models import (
    LEAST_NOTICE,
    Occurrence,
    Stage,
    StandingOrder,
    leaves_notice,
    week_of,
)
from shop.standing.notices import withdraw_notice
from shop.standing.places import call_off, hold_places, lock_standing, window_problem
from shop.standing.regulars import set_regulars

State = StandingOrder.State


@dataclass(frozen=True)
class Terms:
    # The key of the next delivery's slot. Empty to keep the day and time.
    slot: str = ""
    every_weeks: int = 1
    # One of the household's, saved or new. Not needed for collection.
    address: Address | None = None
    note: str = ""
    # Add what the household will probably need, up to this total; None for regulars only.
    cap: int | None = None
    age_confirmed: bool = False


def standing_of(household: Household) -> StandingOrder | None:
    return StandingOrder.objects.filter(household=household).exclude(state=State.ENDED).first()


def first_openings(now: datetime) -> list[Opening]:
    """The slots that a standing order can start in."""
    return [opening for opening in openings(now) if leaves_notice(opening.cutoff_at, now)]


def upcoming(standing: StandingOrder, now: datetime) -> list[Occurrence]:
    ahead = standing.occurrences.filter(day__gte=current_shop().day_of(now))
    return [
        each
        for each in ahead.select_related("order__slot")
        if each.order or standing.falls_on(each.day)
    ]


@transaction.atomic
def save_standing(
    household: Household, terms: Terms, now: datetime, regulars: Mapping[int, int] | None = None
) -> StandingOrder:
    """Start it, or change its terms. Choosing a slot also ends a pause."""
    lock_one(Household.objects.all(), household.pk)
    standing = StandingOrder.objects.filter(household=household).first()
    standing = standing or StandingOrder(household=household, state=State.ENDED)
    if terms.slot:
        _move(standing, find_opening(terms.slot, now), now)
    elif standing.state == State.ENDED:
        raise Refusal("slot_needed", _("Please choose a slot."))
    elif terms.every_weeks != standing.every_weeks:
        # The new rhythm counts from the next delivery.
        standing.first_day = standing.days_from(current_shop().day_of(now))[0]
    standing.every_weeks, standing.note = terms.every_weeks, terms.note
    standing.cap, standing.age_confirmed = terms.cap, terms.age_confirmed
    standing.address = _destination(standing, terms.address)
    standing.save()
    hold_places(standing, now)
    if terms.slot:
        _require_place(standing, standing.first_day)
    set_regulars(standing, regulars or {})
    return standing


@transaction.atomic
def skip(standing: StandingOrder, day: date, now: datetime) -> None:
    """Release that day's place or, if it has been announced, cancel its order."""
    occurrence = _occurrence(lock_standing(standing), day)
    if occurrence.order:
        cancel_order(occurrence.order, now)
        withdraw_notice(occurrence)
        occurrence.order = None
    call_off(occurrence, Stage.SKIPPED)


@transaction.atomic
def restore(standing: StandingOrder, day: date, now: datetime) -> None:
    """Take the place again for a day that was skipped, cancelled or could not be ordered."""
    standing = lock_standing(standing)
    occurrence = _occurrence(standing, day)
    if not occurrence.is_called_off:
        return
    if not standing.runs_on(day):
        raise _not_scheduled()
    _forget(occurrence)
    hold_places(standing, now)
    _require_place(standing, day)


@transaction.atomic
def pause(standing: StandingOrder, now: datetime, reason: str = "") -> None:
    standing = lock_standing(standing)
    if standing.is_active:
        standing.state, standing.pause_reason = State.PAUSED, reason
        hold_places(standing, now)


@transaction.atomic
def resume(standing: StandingOrder, now: datetime) -> None:
    """Days that have filled up meanwhile wait for a place."""
    standing = lock_standing(standing)
    if standing.state == State.PAUSED:
        if problem := window_problem(standing):
            raise Refusal("slot_closed", problem)
        standing.state, standing.pause_reason = State.ACTIVE, ""
        hold_places(standing, now)


@transaction.atomic
def end(standing: StandingOrder, now: datetime) -> None:
    standing = lock_standing(standing)
    standing.state, standing.pause_reason = State.ENDED, ""
    hold_places(standing, now)
    # Those with an order stay, so that starting again cannot give their week a second one.
    standing.occurrences.filter(order=None).delete()
    standing.regulars.all().delete()


def _move(standing: StandingOrder, opening: Opening, now: datetime) -> None:
    if not leaves_notice(opening.cutoff_at, now):
        raise _too_late()
    standing.method, standing.starts, standing.ends = opening.method, opening.starts, opening.ends
    standing.first_day, standing.state, standing.pause_reason = opening.day, State.ACTIVE, ""
    # Choosing a day says that it is wanted, even in a week that was called off.
    for occurrence in Occurrence.objects.filter(standing=standing.pk, week=week_of(opening.day)):
        if occurrence.is_called_off:
            _forget(occurrence)


def _destination(standing: StandingOrder, address: Address | None) -> Address | None:
    if standing.method == Method.COLLECTION:
        return None
    address = require_deliverable(address, standing.household_id)
    return address if address.pk else save_address(address)


def _occurrence(standing: StandingOrder, day: date) -> Occurrence:
    if occurrence := standing.occurrences.filter(day=day).first():
        return occurrence
    raise _not_scheduled()


def _require_place(standing: StandingOrder, day: date) -> None:
    occurrence = standing.occurrences.filter(week=week_of(day)).first()
    if occurrence is None:
        raise _too_late()
    if occurrence.stage == Stage.WAITING:
        raise Refusal("no_place", occurrence.reason)


def _forget(occurrence: Occurrence) -> None:
    withdraw_notice(occurrence)
    occurrence.delete()


def _not_scheduled() -> Refusal:
    return Refusal("not_scheduled", _("Your standing order does not run on that day."))


def _too_late() -> Refusal:
    message = _("A standing order needs %d hours before the cut-off. Use the checkout instead.")
    return Refusal("too_late", message % (LEAST_NOTICE.total_seconds() // 3600))
