"""Numbers and amounts of money, with either decimal mark."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Self

from babel.numbers import get_currency_symbol
from django.utils.translation import gettext as _

from shop.core.money import Currency
from shop.imports.problems import either, with_advice
from shop.imports.reading.cells import SCIENTIFIC

MAX_LENGTH = 25
DECIMAL_MARKS = {"point": ".", "comma": ","}

_GROUPED = r"[1-9]\d{{0,2}}(?:[{group} '\N{{RIGHT SINGLE QUOTATION MARK}}]\d{{3}})+"
_NUMBER = {
    mark: re.compile(rf"(?:{_GROUPED.format(group=group)}|\d*)(?:[{mark}]\d+)?")
    for mark, group in ((".", ","), (",", "."))
}
# From the first digit, or the mark or sign before it, to the last digit.
_FIGURES = re.compile(r"[-+(\N{MINUS SIGN}]?[.,]?\d(?:.*\d)?")


@dataclass(frozen=True)
class Numbers:
    """`1,234` is a thousand or a fraction: the file's other numbers, or an option, must tell."""

    currency: Currency
    mark: str | None
    from_workbook: bool = False

    @classmethod
    def settled_by(cls, cells: Iterable[str], currency: Currency, mark: str | None) -> Self:
        readings = (_readings(found[0]) for cell in cells if (found := _FIGURES.search(cell)))
        marks = {only for each in readings if len(each) == 1 for only in each}
        return cls(currency, mark or (marks.pop() if len(marks) == 1 else None))

    def decimal(self, cell: str) -> Decimal:
        if SCIENTIFIC.fullmatch(cell):
            raise ValueError(
                _("a spreadsheet may have rounded %s; write the number in full") % cell
            )
        readings = _readings(cell)
        if not readings:
            negative = _readings(cell.strip("-\N{MINUS SIGN}()"))
            cause = _("%r is negative") if negative else _("%r is not a number")
            raise ValueError(cause % cell[:40])
        if len(set(readings.values())) == 1:
            return readings.popitem()[1]
        if self.mark is None:
            fault = _("%(cell)s could be %(readings)s") % {
                "cell": cell,
                "readings": either(readings.values()),
            }
            options = either(f"--decimal-mark {name}" for name in DECIMAL_MARKS)
            raise ValueError(with_advice(fault, options))
        return readings[self.mark]

    def whole(self, least: int, most: int) -> Callable[[str], int]:
        def parse(cell: str) -> int:
            number = self.decimal(cell)
            if number != number.to_integral_value() or not least <= number <= most:
                raise ValueError(
                    _("%(cell)s is not a whole number from %(least)s to %(most)s")
                    % {"cell": cell, "least": least, "most": f"{most:,}"}
                )
            return int(number)

        return parse

    def percent(self, cell: str) -> Decimal:
        number = self.decimal(cell.removesuffix("%"))
        if number > 100 or number != round(number, 3):
            raise ValueError(_("%s is not a percentage up to 100, with 3 decimals at most") % cell)
        # A workbook holds 0.07 for a cell that shows 7%.
        if self.from_workbook and 0 < number < 1 and "%" not in cell:
            raise ValueError(
                _(
                    "%(cell)s could be %(cell)s%% or %(hundredfold)s%%; write it as a plain "
                    "number, or as text with its %% sign"
                )
                % {"cell": cell, "hundredfold": f"{(number * 100).normalize():f}"}
            )
        return number

    def money(self, cell: str) -> int:
        """A currency's sign counts only whole and at an end: `50p` and `2€50` are refused."""
        figures = self._sign.sub("", cell, count=1) or cell
        if any(map(_is_currency_sign, figures)):
            raise ValueError(
                _("%(cell)r is not an amount in %(currency)s, the shop's currency")
                % {"cell": cell[:40], "currency": self.currency.code}
            )
        return self.currency.minor(self.decimal(figures))

    @cached_property
    def _sign(self) -> re.Pattern[str]:
        """For US dollars: USD, US$ or $."""
        code = self.currency.code
        signs = {code, *(get_currency_symbol(code, locale) for locale in ("en", "en_001"))}
        signs |= set(filter(_is_currency_sign, "".join(signs)))
        either = "|".join(map(re.escape, sorted(signs, key=len, reverse=True)))
        return re.compile(rf"^(?:{either})|(?:{either})$", re.IGNORECASE)


def number_cell(number: Decimal) -> str:
    """With a decimal point, and never with the three decimals that could be read as thousands."""
    cell = f"{number:f}"
    return f"{cell}0" if len(set(_readings(cell).values())) > 1 else cell


def _is_currency_sign(character: str) -> bool:
    return unicodedata.category(character) == "Sc"


def _readings(cell: str) -> dict[str, Decimal]:
    """What it would be with each decimal mark."""
    plain = " ".join(cell.split()).removeprefix("+")
    return {
        mark: Decimal(re.sub(rf"[^\d{mark}]", "", plain).replace(",", "."))
        for mark, pattern in _NUMBER.items()
        if 0 < len(plain) <= MAX_LENGTH and pattern.fullmatch(plain)
    }
