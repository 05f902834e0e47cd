"""Pack sizes as printed on a label ("500 g", "6 x 12 fl oz"), read for the unit price."""

import re
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache


class Measure(StrEnum):
    GRAMS = "g"
    MILLILITRES = "ml"
    PIECES = "piece"


@dataclass(frozen=True, slots=True)
class Size:
    amount: Fraction
    measure: Measure


POUND = Fraction("453.59237")
QUART = Fraction("946.352946")

_UNITS = {
    spelling: Size(amount, measure)
    for spellings, amount, measure in [
        ("g gr gram gramme", Fraction(1), Measure.GRAMS),
        ("kg kilo kilogram", Fraction(1000), Measure.GRAMS),
        ("oz ounce", POUND / 16, Measure.GRAMS),
        ("lb pound", POUND, Measure.GRAMS),
        ("ml", Fraction(1), Measure.MILLILITRES),
        ("cl", Fraction(10), Measure.MILLILITRES),
        ("dl", Fraction(100), Measure.MILLILITRES),
        ("l lt ltr litre liter", Fraction(1000), Measure.MILLILITRES),
        ("floz fluidounce", QUART / 32, Measure.MILLILITRES),
        ("qt quart", QUART, Measure.MILLILITRES),
        ("gal gallon", QUART * 4, Measure.MILLILITRES),
        ("ct count pc piece pack pk each roll", Fraction(1), Measure.PIECES),
        ("dozen doz", Fraction(12), Measure.PIECES),
    ]
    for spelling in spellings.split()
}
_PINTS = {"pt", "pint"}
_IMPERIAL_PINT = Fraction("568.26125")
UNIT_SPELLINGS = frozenset({*_UNITS, *_PINTS})

# "1,000" and "1.000" could each be one or a thousand, so neither is read.
_NUMBER = r"(?![1-9]\d{0,2}[.,]\d{3}(?!\d))(\d+/[1-9]\d*|\d*[.,]?\d+)"
_SIZE = re.compile(rf"(?:(\d+) ?[x*\N{{MULTIPLICATION SIGN}}] ?)?{_NUMBER} ?([a-z][a-z. ]*)")


@lru_cache(maxsize=4096)
def parse_size(text: str, *, us: bool = False) -> Size | None:
    """None for anything that is not certain: no unit price is better than a wrong one."""
    match = _SIZE.fullmatch(" ".join(text.lower().split()))
    if not match:
        return None
    packs, number, unit_text = match.groups()
    unit = parse_unit(unit_text, us=us)
    amount = int(packs or 1) * Fraction(number.replace(",", "."))
    return Size(amount * unit.amount, unit.measure) if unit and amount else None


def parse_unit(text: str, *, us: bool = False) -> Size | None:
    """One of the unit: "lbs", "fl. oz"."""
    spelling = re.sub(r"[. ]", "", text.lower()).removesuffix("s")
    if spelling in _PINTS:
        return Size(QUART / 2 if us else _IMPERIAL_PINT, Measure.MILLILITRES)
    return _UNITS.get(spelling)


def multipack(text: str) -> int | None:
    """The 6 of "6 x 330 ml"."""
    match = _SIZE.fullmatch(" ".join(text.lower().split()))
    return int(match[1]) if match and match[1] else None
