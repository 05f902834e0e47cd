"""Paying and refunding an order that has been handed over."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from shop.accounts.models import User
from shop.catalogue.display import quantity_label
from shop.core.current import format_money
from shop.core.errors import Refusal
from shop.orders.lifecycle import lock_order, require_version, revise
from shop.orders.models import Order
from shop.orders.notices import mail_about
from shop.payments.bills import Bill
from shop.payments.models import Payment, Refund
from shop.pricing.supply import credit

REFUNDED = gettext_lazy("%(shop)s: a refund on order %(number)s")


@dataclass(frozen=True)
class Tender:
    """How money changes hands."""

    method: str
    # Such as the number on the card terminal's slip.
    reference: str = ""


@dataclass(frozen=True)
class Claim:
    # By the id of the supply.
    quantities: Mapping[int, int] = field(default_factory=dict)
    fee: bool = False
    reason: str = ""


def require_due(due: int, seen: int) -> None:
    if due != seen:
        words = {"due": format_money(due), "seen": format_money(seen)}
        raise Refusal("total_changed", _("The amount due is %(due)s, not %(seen)s.") % words)


@transaction.atomic
def record_payment(order: Order, tender: Tender, amount: int, by: User, now: datetime) -> Payment:
    """All that is due. `amount` is what was taken, and has to be just that."""
    order = lock_order(order)
    if not (due := Bill(order).due):
        raise Refusal("nothing_due", _("Nothing is due on order %s.") % order.number)
    require_due(due, amount)
    revise(order, unpaid=False)
    return Payment.objects.create(order=order, amount=due, made_at=now, by=by, **asdict(tender))


@dataclass(frozen=True)
class RefundPreview:
    refunds: list[Refund]
    total: int
    # Of the total, what goes back as money. The rest comes off what is still due.
    paid_back: int


def preview_refund(bill: Bill, claim: Claim) -> RefundPreview:
    supplies = {supply.pk: supply for supply in bill.supplies}
    if not claim.quantities.keys() <= supplies.keys():
        raise Refusal("not_in_order", _("That was not supplied with this order."))
    refunds = []
    for pk, quantity in claim.quantities.items():
        supply = supplies[pk]
        if quantity > (left := bill.refundable(supply)):
            words = {"left": quantity_label(left, supply.sold_by), "product": supply.name}
            message = _("Only %(left)s of %(product)s can still be refunded.") % words
            raise Refusal("refund_too_large", message)
        if quantity:
            amounts = asdict(credit(supply.charge, quantity, supply.quantity - left))
            refunds.append(
                Refund(supply=supply, quantity=quantity, tax_rate=supply.tax_rate, **amounts)
            )
    if claim.fee:
        if not bill.fee_refundable:
            raise Refusal("refund_too_large", _("There is no fee left to refund."))
        amounts = asdict(credit(bill.fee, 1))
        refunds.append(Refund(quantity=1, tax_rate=bill.order.delivery_tax_rate, **amounts))
    if not refunds:
        raise Refusal("refund_empty", _("Choose what to refund."))
    total = sum(refund.total for refund in refunds)
    return RefundPreview(refunds, total, max(0, total - bill.due))


@transaction.atomic
def refund_order(
    order: Order, claim: Claim, tender: Tender | None, by: User, now: datetime, *, version: int
) -> None:
    """`version` is the order's as staff saw it, so that a refund sent twice is made once.

    The goods do not go back into stock.
    """
    order = lock_order(order)
    bill = Bill(order)
    require_version(order, version)
    preview = preview_refund(bill, claim)
    still_due = bill.due - preview.total
    for refund in preview.refunds:
        refund.order, refund.reason, refund.made_at, refund.by = order, claim.reason, now, by
    Refund.objects.bulk_create(preview.refunds)
    if preview.paid_back:
        if tender is None:
            raise Refusal("method_needed", _("Say how the money is paid back."))
        Payment.objects.create(
            order=order, amount=-preview.paid_back, made_at=now, by=by, **asdict(tender)
        )
    revise(order, unpaid=still_due > 0)
    order.refresh_from_db()
    mail_about(order, REFUNDED, "payments/receipt.txt", bill=Bill(order), refund=preview)
