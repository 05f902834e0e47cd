"""Each day's money by method, and its tax by rate, on the shop's clock.

Money counts on the day that it changed hands. Tax counts on the day of the hand-over, paid or not,
and a refund takes it off the day of the refund.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from django.db.models import Count, Q, QuerySet, Sum
from django.db.models.functions import TruncDate

from shop.core.current import current_shop
from shop.core.formulas import escape
from shop.core.periods import Period
from shop.orders.models import Order, Status, Supply
from shop.payments.bills import TaxRow, by_rate, fee_charge
from shop.payments.models import Payment, PaymentMethod, Refund

Rows = Iterator[Sequence[object]]


@dataclass(frozen=True)
class MethodRow:
    day: date
    method: PaymentMethod
    taken: int
    paid_back: int

    @property
    def net(self) -> int:
        return self.taken - self.paid_back


class Takings(Period):
    def payments(self) -> QuerySet[Payment]:
        return Payment.objects.filter(self._within("made_at"))

    def by_method(self) -> list[MethodRow]:
        rows = self.payments().values_list(_day("made_at"), "method")
        sums = rows.annotate(
            taken=Sum("amount", filter=Q(amount__gt=0), default=0),
            given=Sum("amount", filter=Q(amount__lt=0), default=0),
        )
        return [
            MethodRow(day, PaymentMethod(method), taken, -given)
            for day, method, taken, given in sorted(sums.order_by())
        ]

    def tax_by_day(self) -> dict[date, list[TaxRow]]:
        orders = Order.objects.filter(self._within("closed_at"), status=Status.COMPLETED)
        amounts: dict[date, list[tuple[Decimal, int, int]]] = defaultdict(list)
        for rows, moment, sign in (
            (Supply.objects.filter(order__in=orders), "order__closed_at", 1),
            (Refund.objects.filter(self._within("made_at")), "made_at", -1),
        ):
            sums = rows.values_list(_day(moment), "tax_rate").annotate(Sum("tax"), Sum("total"))
            for day, rate, tax, total in sums.order_by():
                amounts[day].append((rate, sign * tax, sign * total))
        terms = "delivery_fee", "delivery_tax_rate", "tax_included"
        fees = orders.filter(delivery_fee__gt=0).values(*terms, closed_on=_day("closed_at"))
        for alike in fees.annotate(count=Count("*")).order_by():
            order = Order(**{name: alike[name] for name in terms})
            fee, count = fee_charge(order), alike["count"]
            charged = order.delivery_tax_rate, count * fee.tax, count * fee.total
            amounts[alike["closed_on"]].append(charged)
        return {day: by_rate(amounts[day]) for day in sorted(amounts)}

    def _within(self, column: str) -> Q:
        return Q(**{f"{column}__range": current_shop().days(self.first_day, self.last_day)})


def methods_table(takings: Takings) -> Rows:
    major = current_shop().money.major
    yield ["day", "method", "taken", "paid_back", "net"]
    for row in takings.by_method():
        yield [row.day, row.method.value, *map(major, (row.taken, row.paid_back, row.net))]


def tax_table(takings: Takings) -> Rows:
    major = current_shop().money.major
    yield ["day", "rate", "net", "tax", "gross"]
    for day, rows in takings.tax_by_day().items():
        for row in rows:
            yield [day, row.rate_label, *map(major, (row.net, row.tax, row.gross))]


def payments_table(takings: Takings) -> Rows:
    shop = current_shop()
    yield ["time", "order", "method", "amount", "reference", "by"]
    columns = "made_at", "order__number", "method", "amount", "reference", "by__email"
    payments = takings.payments().values_list(*columns)
    for made_at, number, method, amount, reference, by in payments.iterator():
        time = made_at.astimezone(shop.zone).isoformat(" ", "seconds")
        yield [time, number, method, shop.money.major(amount), escape(reference), escape(by)]


TABLES = {"takings": methods_table, "tax": tax_table, "payments": payments_table}


def _day(column: str) -> TruncDate:
    return TruncDate(column, tzinfo=current_shop().zone)
