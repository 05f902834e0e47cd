"""Results over a period: by day, and by promotion."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import date, timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from recommender.results.counts import counts_by
from recommender.results.day_sales import sales_by
from shop.core.current import current_shop
from shop.core.formulas import escape
from shop.core.periods import Period
from shop.promotions.models import Promotion

USUAL_DAYS = 28


def chosen_period(
    first_day: date | None, last_day: date | None, promotion: Promotion | None = None
) -> Period:
    """By default the last four weeks, or the last four in which the promotion ran."""
    today = timezone.localdate()
    if last_day is None:
        ended = promotion.last_day if promotion and not first_day else None
        last_day = min(today, ended or today)
    return Period(first_day or last_day - timedelta(days=USUAL_DAYS - 1), last_day)


@dataclass(frozen=True)
class Figures:
    """docs/reference/results.md defines each."""

    shown: int = 0
    added: int = 0
    added_after_shown: int = 0
    bought: int = 0
    units: int = 0
    revenue: int = 0
    discount: int = 0

    def __add__(self, other: "Figures") -> "Figures":
        return Figures(*(getattr(self, name) + getattr(other, name) for name in MEASURES))

    @property
    def take_up(self) -> float | None:
        """The percentage of those shown it who then added it."""
        return 100 * self.added_after_shown / self.shown if self.shown else None


MEASURES = [each.name for each in fields(Figures)]
ORDERINGS = [sign + name for name in ("name", *MEASURES) for sign in ("", "-")]
USUAL_ORDERING = "-revenue"


@dataclass(frozen=True)
class Day:
    day: date
    figures: Figures


@dataclass(frozen=True)
class Row:
    promotion: Promotion
    figures: Figures


def by_day(period: Period, promotion: Promotion | None = None) -> list[Day]:
    """Every day of the period, for one promotion or for all together."""
    found = _figures_by("day", period, promotion.pk if promotion else None)
    return [Day(day, found[day]) for day in period.days]


def total(days: Iterable[Day]) -> Figures:
    return sum((each.figures for each in days), Figures())


def by_promotion(period: Period, ordering: str = USUAL_ORDERING) -> list[Row]:
    """Those that were shown, added or bought in the period."""
    found = _figures_by("promotion", period, None)
    rows = [Row(each, found[each.pk]) for each in Promotion.objects.filter(pk__in=list(found))]
    rows.sort(key=lambda row: (row.promotion.name.casefold(), row.promotion.pk))
    column, descending = ordering.removeprefix("-"), ordering.startswith("-")
    if column == "name":
        return rows[::-1] if descending else rows
    return sorted(rows, key=lambda row: getattr(row.figures, column), reverse=descending)


def days_table(days: Iterable[Day]) -> Iterator[Sequence[object]]:
    yield ["day", *MEASURES]
    for each in days:
        yield [each.day, *_cells(each.figures)]


def promotions_table(rows: Iterable[Row]) -> Iterator[Sequence[object]]:
    yield ["promotion", "name", *MEASURES]
    for row in rows:
        yield [row.promotion.pk, escape(row.promotion.name), *_cells(row.figures)]


def _cells(figures: Figures) -> list[object]:
    major = current_shop().money.major
    money = {"revenue": major(figures.revenue), "discount": major(figures.discount)}
    return list((vars(figures) | money).values())


def _figures_by(column: str, period: Period, promotion: int | None) -> defaultdict[Any, Figures]:
    condition = Q(day__range=(period.first_day, period.last_day))
    if promotion:
        condition &= Q(promotion=promotion)
    found: defaultdict[Any, Figures] = defaultdict(Figures)
    for key, *counts in counts_by(column, condition):
        found[key] += Figures(*counts)
    for key, *sales in sales_by(column, period, promotion):
        found[key] += Figures(0, 0, 0, *sales)
    return found
