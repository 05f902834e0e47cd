"""The sweep that turns occurrences into orders. It is safe to run late, twice or in parallel."""

import logging
from collections.abc import Callable
from datetime import datetime

from django.db import transaction
from django.db.models import prefetch_related_objects
from django.utils.translation import gettext as _

from shop.core.current import open_shop
from shop.core.errors import Refusal
from shop.delivery.models import Method
from shop.delivery.slots import require_open_day
from shop.orders.checkout import Purchase, create_order
from shop.orders.lifecycle import cancel_order
from shop.orders.models import OPEN
from shop.orders.notices import recipients
from shop.orders.recording import lock_products
from shop.promotions.till import Till
from shop.standing.filling import fill, suggestions_for
from shop.standing.models import (
    LEAST_NOTICE,
    PENDING,
    USUAL_NOTICE,
    Occurrence,
    Stage,
    StandingOrder,
    leaves_notice,
)
from shop.standing.notices import tell, withdraw_notice
from shop.standing.places import (
    call_off,
    hold_places,
    lock_standing,
    not_offered,
    openings_of,
    window_problem,
)
from shop.standing.regulars import quantities_of
from shop.standing.schedule import pause

logger = logging.getLogger(__name__)

# An offer ran out between filling and ordering: the next sweep fills the order again.
PASSING = ("total_changed", "offer_used_up")


def sweep(now: datetime) -> None:
    unchecked = StandingOrder.objects.filter(occurrences__notice_by__lte=now)
    _for_each(list(unchecked), _check_notice, now)
    due = StandingOrder.objects.filter(check_at__lte=now).order_by("check_at")
    _for_each(list(due), _tend, now)


def miss(occurrence: Occurrence, reason: str, *, can_retry: bool) -> None:
    """Release its place, and tell the household why there is no order."""
    call_off(occurrence, Stage.MISSED, reason)
    tell(occurrence.standing, "missed", occurrence=occurrence, can_retry=can_retry)


def _for_each(
    standings: list[StandingOrder], work: Callable[[StandingOrder, datetime], None], now: datetime
) -> None:
    for standing in standings:
        try:
            with open_shop():
                work(standing, now)
        except Exception:  # one household's fault must not hold up the rest; it stays due
            logger.exception("Standing order %d", standing.pk)


def _tend(standing: StandingOrder, now: datetime) -> None:
    """A transaction a step, as each takes its locks in order from the household down."""
    _keep_up(standing, now)
    while _announce_next(standing, now):
        pass


@transaction.atomic
def _keep_up(standing: StandingOrder, now: datetime) -> None:
    standing = lock_standing(standing)
    if not standing.is_active:
        return
    if not recipients(standing.household_id):
        pause(standing, now, _("We have no email address to announce your orders to."))
    elif reason := window_problem(standing):
        pause(standing, now, reason)
        tell(standing, "paused", reason=reason)
    else:
        hold_places(standing, now)


@transaction.atomic
def _announce_next(standing: StandingOrder, now: datetime) -> bool:
    standing = lock_standing(standing)
    due = standing.occurrences.filter(stage__in=PENDING, cutoff_at__lte=now + USUAL_NOTICE)
    if (occurrence := due.first()) is None:
        return False
    try:
        _announce(standing, occurrence, now)
    except Refusal as refusal:
        if refusal.code in PASSING:
            raise
        miss(occurrence, refusal.message, can_retry=leaves_notice(occurrence.cutoff_at, now))
    return True


@transaction.atomic
def _announce(standing: StandingOrder, occurrence: Occurrence, now: datetime) -> None:
    if not leaves_notice(occurrence.cutoff_at, now):
        raise _no_notice()
    if occurrence.slot is None:
        raise Refusal("no_place", occurrence.reason)
    require_open_day(occurrence.day)
    opening = openings_of(standing, [occurrence.day]).get(occurrence.day)
    if opening is None or not opening.is_for(occurrence.slot):
        raise not_offered()
    if standing.method == Method.DELIVERY and standing.address is None:
        raise Refusal("address_needed", _("Its address has been removed. Please choose another."))

    regulars, suggestions = quantities_of(standing), suggestions_for(standing, now)
    products = lock_products({**suggestions, **regulars})
    till = Till(now, standing.household_id)
    filling = fill(
        standing,
        {products[pk]: quantity for pk, quantity in regulars.items()},
        {products[pk]: quantity for pk, quantity in suggestions.items()},
        till,
        opening.fee,
    )
    if not filling.lines:
        raise Refusal("order_empty", " ".join([*filling.left_out, _("There is nothing to order.")]))
    purchase = Purchase(
        key=f"standing:{occurrence.pk}",
        opening=opening,
        quantities=filling.quantities,
        total=till.total(list(filling.lines.values()), opening.fee).total,
        address=standing.address,
        note=standing.note,
        age_confirmed=standing.age_confirmed,
    )
    try:
        order = create_order(standing.household, purchase, now, held=occurrence.slot)
    except Refusal as refusal:
        raise Refusal(refusal.code, " ".join([*filling.left_out, refusal.message])) from refusal

    prefetch_related_objects([order], "lines", "discounts")
    screen = standing.household.screen(till.catalogue)
    warnings = {
        product.title: warning for product in filling.lines if (warning := screen.warnings(product))
    }
    notice_by = opening.cutoff_at - LEAST_NOTICE
    mails = tell(standing, "announced", notice_by, order=order, filling=filling, warnings=warnings)
    occurrence.stage, occurrence.slot, occurrence.order = Stage.ORDERED, None, order
    occurrence.notice_ids, occurrence.notice_by = [mail.pk for mail in mails], notice_by
    occurrence.save()


@transaction.atomic
def _check_notice(standing: StandingOrder, now: datetime) -> None:
    """No order stands that its household was not told of in time."""
    standing = lock_standing(standing)
    occurrence = standing.occurrences.filter(notice_by__lte=now).first()
    if occurrence is None or withdraw_notice(occurrence):
        return
    if occurrence.order and occurrence.order.status in OPEN:
        reason = _no_notice().message
        cancel_order(occurrence.order, now, by_staff=True, reason=reason)
        call_off(occurrence, Stage.MISSED, reason)


def _no_notice() -> Refusal:
    return Refusal("no_notice", _("We could not tell you of it in time for you to change it."))
