"""Reads the till's size text, such as "12 PK/12 OZ", "8 1/2 OZ" or "L   16 OZ"."""

import re
from dataclasses import dataclass
from fractions import Fraction

SPELLINGS = {
    "oz": "OZ OZS Z",
    "fl oz": "FLOZ",
    "lb": "LB",
    "g": "G GM",
    "gal": "GAL GA",
    "qt": "QT",
    "pt": "PT",
    "l": "L LT LTR",
    "ml": "ML",
    "ct": "CT PK PC PCS",
    "dozen": "DZ DOZ",
    "loads": "LOAD LOADS LD LDS",
    "sq ft": "SQFT",
    "ft": "FT",
}
UNITS = {spelling: unit for unit, words in SPELLINGS.items() for spelling in words.split()}
# Each unit of weight in ounces, and of volume in fluid ounces.
OUNCES = {"oz": 1, "lb": 16, "g": 0.0353}
FLUID_OUNCES = {"fl oz": 1, "pt": 16, "qt": 32, "gal": 128, "l": 33.814, "ml": 0.033814}

NUMBER = r"\d*\.?\d+"
UNIT = rf"(?P<unit>{'|'.join(UNITS)})\b"
# "1/2" and "3/4" are fractions, but "4/4 OZ" is four cups and "3/3.5 OZ" three bags.
FRACTION = re.compile(r"(?<![\d./])(?:(\d+)[ -])?(1/[2348]|3/[48]|[57]/8)(?![\d.])")
SHELF_CODE = re.compile(r"^(?:[A-Z]{1,3} +)+(?=[\d.])|^\(\d+\) ")
PATTERNS = [
    re.compile(rf"(?P<count>\d+) ?(?:(?:PK|P|BAR)[ /]|[/-]) ?(?P<amount>{NUMBER}) ?{UNIT}"),
    re.compile(rf"(?P<amount>{NUMBER}) ?{UNIT}[/ ](?P<count>\d+) PK"),
    re.compile(rf"(?:(?P<amount>{NUMBER}) ?)?{UNIT}"),
]


@dataclass(frozen=True)
class Size:
    """`count` containers, each holding `amount` of `unit`."""

    amount: float
    unit: str
    count: int = 1

    def __str__(self) -> str:
        each = f"{self.amount:g} {self.unit}"
        return f"{self.count} x {each}" if self.count > 1 else each

    @property
    def total(self) -> tuple[float, str]:
        """The whole contents, in `oz` for any weight and `fl oz` for any volume."""
        for common_unit, factors in (("oz", OUNCES), ("fl oz", FLUID_OUNCES)):
            if self.unit in factors:
                return self.count * self.amount * factors[self.unit], common_unit
        return self.count * self.amount, self.unit


# Sizes that the till writes in several ways, or as the sum of a pack's bottles.
USUAL_FORMS = {
    Size(16, "oz"): Size(1, "lb"),
    Size(32, "oz"): Size(2, "lb"),
    Size(48, "oz"): Size(3, "lb"),
    Size(32, "fl oz"): Size(1, "qt"),
    Size(64, "fl oz"): Size(0.5, "gal"),
    Size(128, "fl oz"): Size(1, "gal"),
    Size(2000, "ml"): Size(2, "l"),
    Size(67.5, "fl oz"): Size(6.75, "fl oz", 10),
    Size(144, "fl oz"): Size(12, "fl oz", 12),
    Size(101.4, "fl oz"): Size(16.9, "fl oz", 6),
    Size(202.8, "fl oz"): Size(16.9, "fl oz", 12),
    Size(405.6, "fl oz"): Size(16.9, "fl oz", 24),
}


def read_size(text: str, *, liquid: bool) -> Size | None:
    """The size that the text gives, or None for junk. A liquid's ounces are fluid ounces."""
    text = SHELF_CODE.sub("", " ".join(text.split()))
    text = text.replace("FL OZ", "FLOZ").replace("SQ FT", "SQFT").replace("HALF", "0.5")
    text = FRACTION.sub(lambda parts: str(int(parts[1] or 0) + float(Fraction(parts[2]))), text)
    match = next(filter(None, (pattern.match(text) for pattern in PATTERNS)), None)
    if match is None:
        return None
    amount, unit = float(match["amount"] or 1), UNITS[match["unit"]]
    count = int(match.groupdict().get("count", 1))
    if unit == "dozen":
        amount, unit = amount * 12, "ct"
    if unit == "sq ft":
        amount = round(amount)
    if unit == "oz" and liquid:
        unit = "fl oz"
    size = Size(amount, unit, count)
    # "1 CT" tells a shopper nothing, and "48-54 CT" is the grade of a case of produce.
    if amount == 0 or (unit == "ct" and (amount == 1 or "-" in match[0])):
        return None
    return USUAL_FORMS.get(size, size)
