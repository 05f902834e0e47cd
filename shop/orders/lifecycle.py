"""From confirmed to completed or cancelled."""

from datetime import datetime

from django.db import transaction
from django.db.models import F, prefetch_related_objects
from django.utils.translation import gettext as _

from shop.accounts.evidence import record_evidence
from shop.accounts.models import Household
from shop.catalogue.stock import hand_over, reserve
from shop.core.errors import Refusal
from shop.core.locks import lock, lock_one
from shop.delivery.slots import release_slot
from shop.orders.models import OPEN, Order, Status
from shop.orders.notices import notify
from shop.orders.recording import lock_products
from shop.promotions.limits import exchange_uses


def lock_order(order: Order) -> Order:
    lock_one(Household.objects.all(), order.household_id)
    order = lock_one(Order.objects.all(), order.pk)
    prefetch_related_objects([order], "lines", "discounts")
    return order


def require_changeable(order: Order, now: datetime, seen_version: int | None = None) -> None:
    if order.status == Status.CANCELLED:
        raise Refusal("order_cancelled", _("This order has been cancelled."))
    if not order.can_change(now):
        raise Refusal("past_cutoff", _("It is too late to change this order. Please contact us."))
    if seen_version not in (None, order.version):
        raise Refusal("order_changed", _("This order has just been changed. Please check it."))


@transaction.atomic
def cancel_order(order: Order, now: datetime, *, by_staff: bool = False) -> Order:
    """Release its stock, slot and promotions. Staff can do so after the cut-off too."""
    order = lock_order(order)
    if order.status == Status.CANCELLED:
        return order
    if by_staff:
        _require_open(order)
    else:
        require_changeable(order, now)
    release_slot(order.slot_id)
    quantities = order.quantities()
    lock_products(quantities)
    reserve({pk: -quantity for pk, quantity in quantities.items()})
    exchange_uses(order.household_id, order.promotion_ids(), set())
    _move(order, Status.CANCELLED)
    record_evidence([order.household_id])
    notify(order, "cancelled")
    return order


@transaction.atomic
def close_orders(now: datetime) -> None:
    """Past the cut-off. An amendment under way finishes first, and none can follow."""
    due = lock(Order.objects.filter(status=Status.CONFIRMED, cutoff_at__lte=now).only("pk"))
    closing = Order.objects.filter(pk__in=[order.pk for order in due])
    closing.update(status=Status.PREPARING, version=F("version") + 1)


@transaction.atomic
def complete_order(order: Order) -> Order:
    """It was delivered or collected: its goods leave the stock."""
    order = lock_order(order)
    _require_open(order)
    quantities = order.quantities()
    lock_products(quantities)
    hand_over(quantities)
    _move(order, Status.COMPLETED)
    return order


def _require_open(order: Order) -> None:
    if order.status not in OPEN:
        raise Refusal("order_closed", _("Order %s is no longer open.") % order.number)


def _move(order: Order, status: Status) -> None:
    order.status, order.version = status, order.version + 1
    order.save(update_fields=["status", "version"])
