"""Each day's sales, added up beforehand, and used only while that day's orders are as they were."""

from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import Q, Sum

from recommender.results.counts import KEPT
from recommender.results.models import DaySale
from recommender.results.sales import Sales, read_sales
from shop.core.locks import sole_turn
from shop.core.periods import Period
from shop.orders.models import Order, Status

FIGURES = "bought", "units", "revenue", "discount"


def sales_by(column: str, period: Period, promotion: int | None) -> list[Sales]:
    """As `read_sales`, but a value may have two rows, which add up."""
    within = Q(day__range=(period.first_day, period.last_day))
    changed = list(_changed_days(within))
    stored = DaySale.objects.filter(within).exclude(day__in=changed)
    if promotion or column == "day":
        stored = stored.filter(promotion=promotion)
    else:
        stored = stored.exclude(promotion=None)
    sums: Any = stored.values_list(column).annotate(*(Sum(name) for name in FIGURES))
    return [*sums, *read_sales(column, changed, promotion)]


def add_up_sales(today: date) -> None:
    with sole_turn("add_up_sales") as is_ours:
        if is_ours:
            DaySale.objects.filter(day__lt=today - KEPT).delete()
            for day, version in _changed_days(Q(day__gte=today - KEPT)).items():
                _store(day, version)


def _changed_days(within: Q) -> dict[date, int]:
    """With the sum of their orders' versions, which each new order and each change raises."""
    stored = dict(DaySale.objects.filter(within, promotion=None).values_list("day", "version"))
    placed = Order.objects.filter(within).exclude(status=Status.IMPORTED).order_by()
    versions = placed.values_list("day").annotate(Sum("version"))
    return {day: version for day, version in versions if stored.get(day) != version}


@transaction.atomic
def _store(day: date, version: int) -> None:
    """`version` was read before the sales, so a change in between leaves the day to do again."""
    [(_, *together)] = read_sales("day", [day], None) or [(day, 0, 0, 0, 0)]
    rows: list[Any] = [(None, *together), *read_sales("promotion", [day], None)]
    DaySale.objects.filter(day=day).delete()
    DaySale.objects.bulk_create(
        DaySale(day=day, promotion_id=pk, version=version, **dict(zip(FIGURES, sales, strict=True)))
        for pk, *sales in rows
    )
