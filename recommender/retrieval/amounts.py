"""How much an entry asks for, told apart from what it asks for."""

import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from math import ceil

from recommender.retrieval.text import UNIT, words
from shop.catalogue.sizes import Measure, Size, parse_unit


class Counted(StrEnum):
    THINGS = "things"  # "6 eggs", "2 milk": pieces or packs, as the product suggests
    TIMES = "times"  # "eggs x2"
    PACKS = "packs"  # "2 boxes of"
    SINGLES = "singles"  # "6 cans of", which a multipack may hold
    PORTIONS = "portions"  # "3 cloves of", which says nothing of packs


@dataclass(frozen=True)
class Amount:
    count: int = 1
    counted: Counted = Counted.THINGS
    # Of each one.
    size: Size | None = None
    canned: bool = False

    @property
    def total(self) -> Size | None:
        return self.size and Size(self.size.amount * self.count, self.size.measure)


_NUMBER_WORDS = {
    **dict.fromkeys(["a", "an"], Fraction(1)),
    **dict.fromkeys(["a couple", "couple", "a pair"], Fraction(2)),
    **dict.fromkeys(["half", "a half", "half a", "half of a"], Fraction(1, 2)),
    **dict.fromkeys(["a quarter", "quarter"], Fraction(1, 4)),
    **{
        word: Fraction(number)
        for number, word in enumerate(
            words("one two three four five six seven eight nine ten eleven twelve"), 1
        )
    },
}
_CONTAINERS = {
    Counted.PACKS: "pack(?:et|age)?|pkg|pk|box|bag|carton|case|tub|tube|tray|punnet|container|"
    "jug|sack|bunch|bundle|head|bulb|loaf|loaves|block|bar|pouch|pot|jar",
    Counted.SINGLES: "can|tin|bottle",
    Counted.PORTIONS: "cup|tbsp|tsp|tablespoon|teaspoon|clove|slice|rasher|stick|stalk|sprig|ear|"
    "pinch|dash|handful|glass",
}
_CONTAINER = rf"(?P<container>{'|'.join(_CONTAINERS.values())})(?:e?s)?\b\.?"
_ADJECTIVE = r"(?:(?:large|big|small|medium|little|family|jumbo)(?: sized?)? )?"

_DIGITS = r"(?:\d{1,3} )?\d{1,2}/[1-9]\d?|(?:\d{1,3} ?)?[¼½¾⅓⅔]|\d{1,6}(?:[.,]\d{1,3})?|\.\d{1,3}"
_SPELLED = "|".join(sorted(_NUMBER_WORDS, key=len, reverse=True))
# Of a range, "2-3", the upper end covers it.
_FROM = r"(?<![\w.,/])(?:\d{1,2} ?(?:-|to|or) ?)?"
_NUMBER = rf"{_FROM}(?P<number>{_DIGITS}|(?:{_SPELLED})\b)"
_COUNT = rf"{_FROM}(?P<count>[1-9]\d?|(?:{_SPELLED})\b)"
_TIMES = "[x*\N{MULTIPLICATION SIGN}]"
# After these a number describes the product: "2 percent milk", "4 cheese pizza".
_DESCRIBED = (
    r"(?:%|&|and\b|n\b|up\b|percent\b|(?:in|inch|ply|minute|hour|day|cheese|bean|grain|seed|spice"
    r"|layer|berry|calorie|blade|watt|volt) \w)"
)
# And after these it is a grade: "diapers size 4".
_GRADES = frozenset(words("size stage step no number omega spf formula and n"))


def _patterns(*sources: str) -> list[re.Pattern[str]]:
    return [re.compile(source, re.IGNORECASE) for source in sources]


_SIZES = _patterns(
    # "2 packs" counts packs, where a "12 pack" holds twelve.
    rf"(?:{_COUNT} ?{_TIMES} ?(?=\d))?(?P<number>(?<![\d.,/])(?<![a-wyz])(?:{_DIGITS}))"
    rf"[ -]?(?!(?:pack|pk)s|(?:pack|pk) of|pound cake)(?P<unit>{UNIT})\.?(?: of\b)?",
    rf"\b(?P<number>{_SPELLED})[ -](?!pack|pk|roll|pound cake|piece)(?P<unit>{UNIT})\.?(?: of\b)?",
    # With no number, most units count only at the start: "cat liter" is a slip.
    r"\b(?P<unit>(?:dozen|gallon|^(?:quart|pint|litre|liter|kilo|kg|lb))s?\b|pounds?(?= of))"
    r"(?: of\b)?",
    r"\b(?:an? )?(?P<unit>pack) of (?P<number>[1-9]\d?)\b",
)
_COUNTS = {
    Counted.PACKS: _patterns(
        rf"^(?:{_NUMBER} )?{_ADJECTIVE}{_CONTAINER} of\b",
        rf"^{_NUMBER} ?{_ADJECTIVE}{_CONTAINER}(?= \w)",
        rf"(?<=[ (]){_NUMBER} ?{_ADJECTIVE}{_CONTAINER}(?=\)|$)",
    ),
    Counted.TIMES: _patterns(
        rf"^{_COUNT} ?{_TIMES}(?= )",
        rf"(?<![^ (])(?:{_TIMES}|qty:?|quantity:?) ?(?P<count>[1-9]\d?)(?![^ )])",
        rf"(?<=[ (]){_COUNT} ?{_TIMES}(?=\)|$)",
    ),
    Counted.THINGS: _patterns(
        rf"^(?!half|a half|quarter|a quarter){_COUNT}(?: of)? (?!{_DESCRIBED})(?=[^\W\d]|\d+%)",
        rf"^\({_COUNT}\)",
        r"(?<=[ (])(?<![\d#&] )(?P<count>[1-9]|1[0-2]|18|24)(?=\)?$)",
    ),
}
_EMPTY_BRACKETS = re.compile(r"\([\s,]*\)")
_LOOKALIKES = str.maketrans("\u0130\u0131\u017f", "iis")


def read_amount(text: str, *, us: bool = False) -> tuple[Amount | None, str]:
    """The amount, if there is one, and the rest of the text."""
    amount, rest = None, " ".join(text.split())
    if found := _first(_SIZES, rest):
        parts = found.groupdict()
        unit = parse_unit(parts["unit"], us=us)
        if unit and (number := _number(parts.get("number"))):
            size = Size(number * unit.amount, unit.measure)
            amount, rest = Amount(_count(parts), Counted.TIMES, size), _without(found)
            if size.measure is Measure.PIECES and not rest and "roll" in parts["unit"].lower():
                return Amount(max(1, round(number))), parts["unit"]
    for counted, patterns in _COUNTS.items():
        found = _first(patterns, rest)
        if found and _GRADES.isdisjoint(words(rest[: found.start()])[-1:]):
            return _with_count(amount or Amount(), found, counted)
    return amount, rest


def _with_count(amount: Amount, found: re.Match[str], counted: Counted) -> tuple[Amount, str]:
    if container := _lower(found.groupdict().get("container", "")):
        counted = next(way for way, names in _CONTAINERS.items() if re.fullmatch(names, container))
    count = amount.count * _count(found.groupdict())
    return Amount(count, counted, amount.size, canned=container in ("can", "tin")), _without(found)


def _lower(text: str) -> str:
    """As a pattern that ignores case sees it: the Turkish i's are i, and the long s is s."""
    return text.translate(_LOOKALIKES).lower()


def _first(patterns: list[re.Pattern[str]], text: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.search(text) for pattern in patterns)), None)


def _without(found: re.Match[str]) -> str:
    rest = f"{found.string[: found.start()]} {found.string[found.end() :]}"
    return " ".join(_EMPTY_BRACKETS.sub("", rest).split()).strip(" -\N{EN DASH}:,=")


def _count(parts: dict[str, str]) -> int:
    number = parts.get("count") or (parts.get("number") if "container" in parts else None)
    return max(1, ceil(_number(number)))


def _number(text: str | None) -> Fraction:
    text = _lower(text or "1")
    if text in _NUMBER_WORDS:
        return _NUMBER_WORDS[text]
    # NFKC writes "½" with a fraction slash; the space keeps "1½" from becoming eleven halves.
    text = unicodedata.normalize("NFKC", re.sub(r"(?=[¼½¾⅓⅔])", " ", text))
    text = re.sub(r"(?<=[1-9]),(?=\d{3})", "", text.replace("\N{FRACTION SLASH}", "/"))
    return sum((Fraction(part) for part in text.replace(",", ".").split()), Fraction(0))
