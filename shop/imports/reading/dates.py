"""Dates, in whatever order a file writes day, month and year."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from typing import Self

from dateutil import parser
from django.utils.translation import gettext as _

from shop.imports.problems import either, with_advice

ORDERS = ("dmy", "mdy", "ymd")
MAX_LENGTH = 60

# Three numbers whose order is open: 03/04/2027, 3.4.27.
_OPEN = re.compile(r"(?<![\d:./-])(\d\d?)([./ -]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
# The year comes first, or the month is a word.
_PLAIN = re.compile(r"^\d{4}(?:\d{4})?(?!\d)|[A-Za-z]{3}")
# Parsing with both shows up a missing part, which the parser would fill in.
_DEFAULTS = (datetime(2001, 1, 1), datetime(2003, 3, 3))  # noqa: DTZ001


@dataclass(frozen=True)
class Dates:
    """`03/04/2027` is in March or April: the file's other dates, or an option, must tell."""

    zone: tzinfo
    orders: frozenset[str]

    @classmethod
    def settled_by(cls, cells: Iterable[str], zone: tzinfo, order: str | None) -> Self:
        if order:
            return cls(zone, frozenset([order]))
        fitting = set(ORDERS)
        for cell in cells:
            if (found := _OPEN.search(cell)) and (readings := _readings(found)):
                # Only with hyphens is it usual for a short year to come first.
                fitting &= readings.keys() - (set() if found[2] == "-" else {"ymd"})
        return cls(zone, frozenset(fitting or ("dmy", "mdy")))

    def day(self, cell: str) -> date:
        found = _OPEN.search(cell)
        spelled = cell.replace(found[0], self._settle(found).isoformat()) if found else cell
        try:
            [moment] = {
                parser.parse(spelled[:MAX_LENGTH], default=default) for default in _DEFAULTS
            }
        except (ValueError, OverflowError):
            raise _not_a_date(cell) from None
        if not _PLAIN.search(spelled):
            raise _not_a_date(cell)
        if not 2000 <= moment.year < 3000:
            raise ValueError(_("%s is not between the years 2000 and 2999") % cell)
        return (moment.astimezone(self.zone) if moment.tzinfo else moment).date()

    def _settle(self, found: re.Match[str]) -> date:
        readings = _readings(found)
        if not readings:
            raise _not_a_date(found[0])
        days = {order: day for order, day in readings.items() if order in self.orders}
        if not days:
            order = either(sorted(self.orders))
            raise ValueError(
                _("%(cell)s is not a date in the order %(order)s")
                % {"cell": found[0], "order": order}
            )
        if len(set(days.values())) > 1:
            fault = _("%(cell)s could be %(readings)s") % {
                "cell": found[0],
                "readings": either(days.values()),
            }
            raise ValueError(with_advice(fault, either(f"--date-order {order}" for order in days)))
        return days.popitem()[1]


def _readings(found: re.Match[str]) -> dict[str, date]:
    """What it would be in each order."""
    readings = {}
    for order in ORDERS:
        part = dict(zip(order, found.group(1, 3, 4), strict=True))
        year = int(part["y"]) + (2000 if len(part["y"]) <= 2 else 0)
        try:
            readings[order] = date(year, int(part["m"]), int(part["d"]))
        except ValueError:
            continue
    return readings


def _not_a_date(cell: str) -> ValueError:
    return ValueError(_("%r is not a date; write it like 2027-03-31") % cell[:40])
