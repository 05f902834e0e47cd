"""What an order that was handed over came to, and how much of it is settled."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from django.db.models import BigIntegerField, OuterRef, QuerySet, Sum, prefetch_related_objects
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from shop.core.errors import Refusal
from shop.orders.models import Order, Status, Supply
from shop.orders.supplies import items_of
from shop.payments.models import Payment, Refund
from shop.pricing.arithmetic import tax_on
from shop.pricing.supply import Charge


@dataclass(frozen=True)
class TaxRow:
    rate: Decimal
    tax: int
    gross: int

    @property
    def net(self) -> int:
        return self.gross - self.tax

    @property
    def rate_label(self) -> str:
        return f"{self.rate.normalize():f}"


def by_rate(amounts: Iterable[tuple[Decimal, int, int]]) -> list[TaxRow]:
    """Adds up (rate, tax, gross)."""
    taxes: Counter[Decimal] = Counter()
    totals: Counter[Decimal] = Counter()
    for rate, tax, gross in amounts:
        if gross:
            taxes[rate] += tax
            totals[rate] += gross
    return [TaxRow(rate, taxes[rate], totals[rate]) for rate in sorted(totals)]


def fee_charge(order: Order) -> Charge:
    fee = order.delivery_fee
    tax = tax_on(fee, order.delivery_tax_rate, included=order.tax_included)
    return Charge(1, fee, 0, tax, fee if order.tax_included else fee + tax)


class Bill:
    def __init__(self, order: Order) -> None:
        if order.status != Status.COMPLETED:
            raise Refusal("not_handed_over", _("Order %s has not been handed over.") % order.number)
        prefetch_related_objects([order], "lines", "supplies", "payments")
        self.order = order
        self.items = list(items_of(order).values())
        self.supplies = [supply for supply in order.supplies.all() if supply.quantity]
        self.fee = fee_charge(order)
        self.refunds = list(order.refunds.select_related("supply"))
        self.payments = list(order.payments.all())

    @property
    def discount(self) -> int:
        return sum(supply.discount for supply in self.supplies)

    @property
    def tax(self) -> int:
        return sum(supply.tax for supply in self.supplies) + self.fee.tax

    @property
    def total(self) -> int:
        return self.order.payable

    @property
    def refunded(self) -> int:
        return sum(refund.total for refund in self.refunds)

    @property
    def due(self) -> int:
        return self.total - self.refunded - sum(payment.amount for payment in self.payments)

    @property
    def taxes(self) -> list[TaxRow]:
        """After refunds."""
        return by_rate(
            [
                *((supply.tax_rate, supply.tax, supply.total) for supply in self.supplies),
                (self.order.delivery_tax_rate, self.fee.tax, self.fee.total),
                *((refund.tax_rate, -refund.tax, -refund.total) for refund in self.refunds),
            ]
        )

    @property
    def fee_refundable(self) -> bool:
        return bool(self.fee.total) and all(refund.supply_id for refund in self.refunds)

    def refundable(self, supply: Supply) -> int:
        refunded = (refund.quantity for refund in self.refunds if refund.supply_id == supply.pk)
        return supply.quantity - sum(refunded)


def with_due(orders: QuerySet[Order]) -> QuerySet[Order]:
    """Each with `due`: what is still to be paid, or will be at the door."""

    def summed(model: type[Payment | Refund], column: str) -> Coalesce:
        rows = model.objects.filter(order=OuterRef("pk")).values("order")
        total = rows.annotate(sum=Sum(column)).values("sum")
        return Coalesce(total, 0, output_field=BigIntegerField())

    payable = Coalesce("charged", "total", output_field=BigIntegerField())
    return orders.annotate(due=payable - summed(Payment, "amount") - summed(Refund, "total"))


def unpaid_orders() -> QuerySet[Order]:
    return with_due(Order.objects.filter(unpaid=True)).order_by("closed_at")
