"""The end of an order: it is handed over, or that fails."""

from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from shop.accounts.evidence import record_evidence
from shop.accounts.models import User
from shop.core.errors import Refusal
from shop.fulfilment.picking import Pick, apply_picks
from shop.orders.lifecycle import lock_order, require_open, revise, unwind
from shop.orders.models import Order, Status
from shop.orders.notices import mail_about
from shop.orders.supplies import items_of
from shop.payments.bills import Bill
from shop.payments.settling import Tender, record_payment, require_due

RECEIPT = gettext_lazy("%(shop)s: your receipt for order %(number)s")
FAILED = gettext_lazy("%(shop)s: we could not hand over order %(number)s")


@transaction.atomic
def hand_over(
    order: Order,
    tender: Tender | None,
    by: User,
    now: datetime,
    *,
    total: int,
    age_checked: bool = False,
) -> Order:
    """It was delivered or collected, and paid unless there is no tender.

    `total` is the amount due that staff saw. An order that nobody picked is supplied in full.
    """
    order = lock_order(order)
    require_open(order)
    if order.min_age and not age_checked:
        words = {"number": order.number, "age": order.min_age}
        message = _("Order %(number)s needs ID, checked at the door: %(age)d or older.")
        raise Refusal("age_not_checked", message % words)
    items = items_of(order)
    if not any(item.supplies for item in items.values()):
        apply_picks(order, {pk: Pick(item.ordered) for pk, item in items.items()})
    elif not all(item.supplies for item in items.values()):
        raise Refusal("pick_unfinished", _("Order %s is only partly picked.") % order.number)
    _require_goods(order)
    require_due(order.payable, total)

    revise(order, status=Status.COMPLETED, closed_at=now, unpaid=order.payable > 0)
    if tender and order.payable:
        record_payment(order, tender, total, by, now)
    order.refresh_from_db()
    mail_about(order, RECEIPT, "payments/receipt.txt", bill=Bill(order))
    return order


@transaction.atomic
def fail_order(order: Order, reason: str, now: datetime) -> Order:
    """Nobody took it. Its goods go back on the shelves, and there is nothing to pay."""
    order = lock_order(order)
    require_open(order)
    if order.can_change(now):
        raise Refusal("before_cutoff", _("This order is not due yet. Cancel it instead."))
    unwind(order)
    revise(order, status=Status.FAILED, closed_at=now, failure=reason, charged=0)
    record_evidence([order.household_id])
    mail_about(order, FAILED, "fulfilment/failed.txt")
    return order


def _require_goods(order: Order) -> None:
    boxed = list(order.supplies.filter(quantity__gt=0).select_related("product"))
    if not boxed:
        message = _("Nothing of order %s could be picked. Cancel it instead.") % order.number
        raise Refusal("nothing_supplied", message)
    if recalled := [supply.name for supply in boxed if supply.product.recalled]:
        raise Refusal("recalled", _("%s has been recalled.") % ", ".join(recalled))
