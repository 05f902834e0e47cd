"""Reading one cell. Each function raises ValueError with the cause."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from decimal import Decimal
from typing import TypeVar

from babel.numbers import get_currency_symbol
from dateutil import parser

from shop.catalogue.models import MAX_CATEGORY_DEPTH, PATH_SEPARATOR
from shop.core.money import Currency

T = TypeVar("T")

_GROUPED = r"[1-9]\d{{0,2}}(?:[{group} '\N{{RIGHT SINGLE QUOTATION MARK}}]\d{{3}})+"
_NUMBER = {
    mark: re.compile(rf"(?:{_GROUPED.format(group=group)}|\d*)(?:[{mark}]\d+)?")
    for mark, group in (".,", ",.")
}
_SPREADSHEET_DAMAGE = re.compile(r"\d[.,]\d+E\+\d+")
_YEAR_FIRST = re.compile(r"\d{4}")


def text(limit: int) -> Callable[[str], str]:
    def parse(cell: str) -> str:
        if len(cell) > limit:
            raise ValueError(f"it has {len(cell):,} characters, and {limit:,} are allowed")
        return cell

    return parse


def line(limit: int) -> Callable[[str], str]:
    return lambda cell: text(limit)(" ".join(cell.split()))


def identifier(limit: int) -> Callable[[str], str]:
    def parse(cell: str) -> str:
        if _SPREADSHEET_DAMAGE.fullmatch(cell):
            raise ValueError(f"a spreadsheet has rounded it to {cell}; format the column as text")
        return line(limit)(cell)

    return parse


def choice(options: Mapping[str, T]) -> Callable[[str], T]:
    def parse(cell: str) -> T:
        key = re.sub(r"[\s_-]+", "_", cell.lower())
        if key not in options:
            raise ValueError(f"{cell[:40]!r} is not one of {', '.join(options)}")
        return options[key]

    return parse


yes_or_no = choice({"yes": True, "no": False, "true": True, "false": False, "1": True, "0": False})


def items(cell: str) -> list[str]:
    return list(
        dict.fromkeys(filter(None, (" ".join(p.split()) for p in re.split(r"[,;|\n]", cell))))
    )


def category_path(cell: str) -> tuple[str, ...]:
    names = tuple(line(100)(name) for name in cell.split(PATH_SEPARATOR))
    if not all(names):
        raise ValueError("a level of the path is empty")
    if len(names) > MAX_CATEGORY_DEPTH:
        raise ValueError(f"categories nest {MAX_CATEGORY_DEPTH} deep at most")
    return names


@dataclass(frozen=True)
class Numbers:
    """`1,234` is a thousand or a fraction: the file's other numbers, or an option, must tell."""

    currency: Currency
    mark: str | None

    @classmethod
    def settled_by(cls, cells: Iterable[str], currency: Currency, mark: str | None) -> "Numbers":
        readings = (_readings(re.sub(r"[^\d.,]", "", cell)) for cell in cells)
        marks = {next(iter(each)) for each in readings if len(each) == 1}
        return cls(currency, mark or (marks.pop() if len(marks) == 1 else None))

    def decimal(self, cell: str) -> Decimal:
        readings = _readings(cell)
        if not readings:
            negative = _readings(cell.strip("-\N{MINUS SIGN}()"))
            raise ValueError(f"{cell[:40]!r} is {'negative' if negative else 'not a number'}")
        if len(set(readings.values())) == 1:
            return readings.popitem()[1]
        if self.mark is None:
            raise ValueError(
                f"{cell} could be {readings['.']} or {readings[',']}; "
                "settle it with --decimal-mark point or --decimal-mark comma"
            )
        return readings[self.mark]

    def whole(self, least: int, most: int) -> Callable[[str], int]:
        def parse(cell: str) -> int:
            number = self.decimal(cell)
            if number != number.to_integral_value() or not least <= number <= most:
                raise ValueError(f"{cell} is not a whole number from {least} to {most:,}")
            return int(number)

        return parse

    def percent(self, cell: str) -> Decimal:
        number = self.decimal(cell.removesuffix("%").strip())
        if number > 100 or number != round(number, 3):
            raise ValueError(f"{cell} is not a percentage up to 100, with 3 decimals at most")
        return number

    def money(self, cell: str) -> int:
        code = self.currency.code
        own = {code, *(get_currency_symbol(code, locale) for locale in ("en", "en_001", "en_CA"))}
        sign = re.sub(r"[-\d.,'\s()]", "", cell)
        if sign and any(sign.upper() in symbol for symbol in own):
            cell = cell.replace(sign, "").strip()
        elif any(unicodedata.category(character) == "Sc" for character in sign):
            raise ValueError(f"{cell[:40]} is not in {code}; set the shop's currency first")
        return self.currency.minor(self.decimal(cell))


def _readings(cell: str) -> dict[str, Decimal]:
    """What it would be with each decimal mark."""
    plain = " ".join(cell.removeprefix("+").split())
    return {
        mark: Decimal(re.sub(rf"[^\d{mark}]", "", plain).replace(",", "."))
        for mark, pattern in _NUMBER.items()
        if 0 < len(plain) <= 25 and pattern.fullmatch(plain)
    }


@dataclass(frozen=True)
class Dates:
    """`03/04/2027` is in March or April: the file's other dates, or an option, must tell."""

    zone: tzinfo
    day_first: frozenset[bool]

    @classmethod
    def settled_by(cls, cells: Iterable[str], zone: tzinfo, day_first: bool | None) -> "Dates":
        if day_first is not None:
            return cls(zone, frozenset([day_first]))
        starts = (re.match(r"(\d\d?)\D(\d\d?)\D\d", cell) for cell in cells)
        telling = {int(m[1]) > 12 for m in starts if m and (int(m[1]) > 12) != (int(m[2]) > 12)}
        return cls(zone, frozenset(telling or [True, False]))

    def day(self, cell: str) -> date:
        orders = [False] if _YEAR_FIRST.match(cell) else self.day_first
        days = {self._read(cell, day_first) for day_first in orders}
        if len(days) > 1:
            first, second = sorted(days)
            raise ValueError(
                f"{cell} could be {first} or {second}; "
                "settle it with --date-order dmy or --date-order mdy"
            )
        return days.pop()

    def _read(self, cell: str, day_first: bool) -> date:
        try:
            # Two defaults show up a date with a part missing, which the parser would fill in.
            [moment] = {
                parser.parse(cell[:60], dayfirst=day_first, default=datetime(2000 + n, n, n))  # noqa: DTZ001
                for n in (1, 3)
            }
        except (ValueError, OverflowError):
            raise ValueError(f"{cell[:40]!r} is not a date; write it like 2027-03-31") from None
        if not 2000 <= moment.year < 3000:
            raise ValueError(f"{cell} is not between the years 2000 and 2999")
        return (moment.astimezone(self.zone) if moment.tzinfo else moment).date()
