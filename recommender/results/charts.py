"""Where the marks of a chart go, in percent of its box, so that its text never scales."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

from django.utils.formats import date_format, number_format
from django.utils.translation import gettext as _

from recommender.results.findings import Finding
from recommender.results.reports import Day, total
from shop.core.current import format_money

# The share of a day's width that its bar takes.
FILL = 0.72


@dataclass(frozen=True)
class Bar:
    x: str
    y: str
    width: str
    height: str
    label: str


@dataclass(frozen=True)
class DayChart:
    title: str
    total: str
    note: str
    # The value at the top of the box.
    ceiling: str
    bars: list[Bar]


@dataclass(frozen=True)
class Span:
    """An interval, on an axis that has zero in the middle."""

    finding: Finding
    low: str
    middle: str
    high: str


def day_charts(days: Sequence[Day], *, with_shown: bool, with_added: bool) -> list[DayChart]:
    charts = []
    if with_shown:
        charts.append(_chart(days, "shown", _("Shown"), _("Once for each shopper and day"), _count))
    if with_added:
        take_up = total(days).take_up
        note = _("Put in a cart, from any page")
        if take_up is not None:
            note = _("%s%% of those shown then added it") % number_format(f"{take_up:.1f}")
        charts.append(_chart(days, "added", _("Added"), note, _count))
    units = _("Orders, with %s items") % _count(total(days).units)
    return [
        *charts,
        _chart(days, "bought", _("Bought"), units, _count),
        _chart(days, "revenue", _("Revenue"), _("After discounts and refunds"), format_money),
        _chart(days, "discount", _("Discount given"), _("As on the receipts"), format_money),
    ]


def spans(findings: Sequence[Finding]) -> list[Span]:
    estimates = [each.estimate for each in findings]
    reach = max((max(each.high, -each.low) for each in estimates), default=0) or 1
    return [
        Span(
            finding,
            *(_percent(0.5 + 0.48 * at / reach) for at in (each.low, each.difference, each.high)),
        )
        for finding, each in zip(findings, estimates, strict=True)
    ]


def _chart(
    days: Sequence[Day], measure: str, title: str, note: str, write: Callable[[int], str]
) -> DayChart:
    values = [getattr(each.figures, measure) for each in days]
    ceiling, step = _round_up(max(values)), 1 / len(days)
    bars = [
        Bar(
            x=_percent((place + (1 - FILL) / 2) * step),
            y=_percent(1 - value / ceiling),
            width=_percent(FILL * step),
            height=_percent(value / ceiling),
            label=f"{date_format(each.day)}: {write(value)}",
        )
        for place, (each, value) in enumerate(zip(days, values, strict=True))
        if value
    ]
    return DayChart(title, write(sum(values)), note, write(ceiling), bars)


def _round_up(value: int) -> int:
    """To one significant digit."""
    unit: int = 10 ** floor(log10(max(value, 1)))
    return max(1, ceil(value / unit)) * unit


def _count(value: int) -> str:
    return number_format(value, force_grouping=True)


def _percent(share: float) -> str:
    return f"{share:.2%}"
