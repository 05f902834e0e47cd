"""Numbers and amounts of money, with either decimal mark."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Self

from babel.numbers import get_currency_symbol

from shop.core.money import Currency
from shop.imports.problems import ADVICE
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
            raise ValueError(f"a spreadsheet may have rounded {cell}; write the number in full")
        readings = _readings(cell)
        if not readings:
            negative = _readings(cell.strip("-\N{MINUS SIGN}()"))
            raise ValueError(f"{cell[:40]!r} is {'negative' if negative else 'not a number'}")
        if len(set(readings.values())) == 1:
            return readings.popitem()[1]
        if self.mark is None:
            raise ValueError(
                f"{cell} could be {readings['.']} or {readings[',']}"
                f"{ADVICE}--decimal-mark point or --decimal-mark comma"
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
        number = self.decimal(cell.removesuffix("%"))
        if number > 100 or number != round(number, 3):
            raise ValueError(f"{cell} is not a percentage up to 100, with 3 decimals at most")
        # A workbook holds 0.07 for a cell that shows 7%.
        if self.from_workbook and 0 < number < 1 and "%" not in cell:
            raise ValueError(
                f"{cell} could be {cell}% or {(number * 100).normalize():f}%; "
                "write it as a plain number, or as text with its % sign"
            )
        return number

    def money(self, cell: str) -> int:
        """A currency's sign counts only whole and at an end: `50p` and `2€50` are refused."""
        figures = self._sign.sub("", cell, count=1) or cell
        if any(map(_is_currency_sign, figures)):
            raise ValueError(
                f"{cell[:40]!r} is not an amount in {self.currency.code}, the shop's currency"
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
