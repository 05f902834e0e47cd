"""Locking, closing and cancelling an order."""

from collections import Counter
from datetime import datetime

from django.db import transaction
from django.db.models import F, prefetch_related_objects
from django.utils.translation import gettext as _

from shop.accounts.evidence import record_evidence
from shop.accounts.models import Household
from shop.catalogue.stock import reserve, restock
from shop.core.errors import Refusal
from shop.core.locks import lock, lock_one
from shop.delivery.slots import release_slot
from shop.orders.models import OPEN, Order, Status
from shop.orders.notices import notify
from shop.orders.recording import lock_products
from shop.orders.supplies import items_of
from shop.promotions.limits import exchange_uses


def lock_order(order: Order) -> Order:
    lock_one(Household.objects.all(), order.household_id)
    order = lock_one(Order.objects.all(), order.pk)
    prefetch_related_objects([order], "lines", "discounts", "supplies")
    return order


def require_changeable(order: Order, now: datetime, seen_version: int | None = None) -> None:
    if order.status == Status.CANCELLED:
        raise Refusal("order_cancelled", _("This order has been cancelled."))
    if not order.can_change(now):
        raise Refusal("past_cutoff", _("It is too late to change this order. Please contact us."))
    if seen_version is not None:
        require_version(order, seen_version)


def require_version(order: Order, seen: int) -> None:
    if seen != order.version:
        raise Refusal("order_changed", _("This order has just been changed. Please check it."))


@transaction.atomic
def cancel_order(order: Order, now: datetime, *, by_staff: bool = False, reason: str = "") -> Order:
    """Release its stock, slot and promotions. Staff can do so after the cut-off too."""
    order = lock_order(order)
    if order.status == Status.CANCELLED:
        return order
    if by_staff:
        require_open(order)
    else:
        require_changeable(order, now)
    release_slot(order.slot_id)
    unwind(order)
    revise(order, status=Status.CANCELLED)
    record_evidence([order.household_id])
    notify(order, "cancelled", reason)
    return order


@transaction.atomic
def close_orders(now: datetime) -> None:
    """Past the cut-off. An amendment under way finishes first, and none can follow."""
    due = lock(Order.objects.filter(status=Status.CONFIRMED, cutoff_at__lte=now).only("pk"))
    closing = Order.objects.filter(pk__in=[order.pk for order in due])
    closing.update(status=Status.PREPARING, version=F("version") + 1)


def unwind(order: Order) -> None:
    """Give back what a locked order holds: reservations, picked goods and promotions' uses."""
    reserved: Counter[int] = Counter()
    picked: Counter[int] = Counter()
    for item in items_of(order).values():
        if not item.supplies:
            reserved[item.product_id] -= item.ordered
        for supply in item.supplies:
            picked[supply.product_id] += min(supply.quantity, supply.off_hand)
    lock_products({*reserved, *picked})
    reserve(reserved)
    restock(picked)
    exchange_uses(order.household_id, order.promotion_ids(), set())


def require_open(order: Order) -> None:
    if order.status not in OPEN:
        raise Refusal("order_closed", _("Order %s is no longer open.") % order.number)


def revise(order: Order, **changes: object) -> None:
    """Save a locked order's changes as its next version."""
    for name, value in changes.items():
        setattr(order, name, value)
    order.version += 1
    order.save(update_fields=[*changes, "version"])
