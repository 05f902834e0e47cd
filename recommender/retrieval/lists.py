"""A pasted shopping list, split into entries."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from recommender.retrieval.amounts import Amount, Counted, read_amount
from recommender.retrieval.settings import DEFAULTS, RetrievalSettings
from recommender.retrieval.text import TooLongError, stems, words
from shop.catalogue.sizes import Size

MAX_LIST_CHARACTERS = 10_000
MAX_ENTRIES = 200
MAX_QUERY_CHARACTERS = 300
MAX_QUERY_WORDS = 20
# The names of a row of emoji run to hundreds of words.
MAX_PICTURED_WORDS = 10

# A comma does not end an entry inside brackets or inside a number.
_ENTRY = re.compile(r"(?:\([^()]*\)|(?<=\d),(?=\d)|[^,;•])+")
# A full stop does, unless it ends a short form: "Dr. Pepper", "2 lbs. beef".
_FULL_STOP = re.compile(r"(?<=[^\W\d]{4})(?<!pkgs|tbsp|prox)\. ")
_BULLET = r"[-*+>·\u2013\u2014\u2023\u2043\u25a0-\u25ff\u2610-\u2612\u2705\u2713\u2714\u2b1c\ufe0f]"
_CHECK_BOX = r"\[[ xX✓]?\]"
_NUMBERING = r"\(?\d{1,3}(?:\)|\.(?!\d))"
_SECTION = (
    r"(?:dairy|produce|bakery|pantry|groceries|household|toiletries|other|(?:\w+ )?list):(?= *\w)"
)
_MARKERS = re.compile(rf"^(?:\s|{_BULLET}|{_CHECK_BOX}|{_NUMBERING}|{_SECTION})+", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    # As written, less its bullet, number or check box.
    text: str
    # What to search for: the text less its amount.
    query: str
    # Several only where entries were merged whose amounts do not add up: "1 kg" and "2 bags".
    amounts: tuple[Amount, ...] = ()
    # Equal for entries that ask for the same thing.
    key: str = ""
    # The first of the texts that were merged, which reads as the same `key` again.
    first_text: str = field(default="", compare=False)

    @property
    def wording(self) -> str:
        """What `key` stands for."""
        return f"can of {self.query}" if self.is_canned else self.query

    @property
    def is_canned(self) -> bool:
        return any(amount.canned for amount in self.amounts)

    @property
    def is_heading(self) -> bool:
        return self.text.endswith(":") or self.text.startswith("# ")


def split_list(text: str, settings: RetrievalSettings = DEFAULTS) -> list[Entry]:
    """The entries in order, with repeats merged. Raises `TooLongError` past a limit."""
    if len(text) > MAX_LIST_CHARACTERS:
        raise TooLongError(f"A list can have at most {MAX_LIST_CHARACTERS:,} characters.")
    written = [part for line in text.splitlines() for part in _parts(line)]
    if len(written) > MAX_ENTRIES:
        raise TooLongError(f"A list can have at most {MAX_ENTRIES} entries.")
    return merge(read_entry(part, settings) for part in written)


def read_entry(text: str, settings: RetrievalSettings = DEFAULTS) -> Entry:
    """Raises `TooLongError`."""
    if len(text) > MAX_QUERY_CHARACTERS:
        raise _too_long(text, f"{MAX_QUERY_CHARACTERS} characters")
    if len(words(text)) > MAX_QUERY_WORDS:
        raise _too_long(text, f"{MAX_QUERY_WORDS} words")
    amount, query = read_amount(text, us=settings.us_units)
    if not words(query):
        names = " ".join(dict.fromkeys(_pictures(query)))
        query = " ".join(words(names)[:MAX_PICTURED_WORDS])
    entry = Entry(text, query, (amount,) if amount else (), first_text=text)
    return replace(entry, key=" ".join(stems(entry.wording, settings.language)))


def merge(entries: Iterable[Entry]) -> list[Entry]:
    """Amounts add up. A repeat without one is only a reminder."""
    merged: dict[tuple[str, bool], Entry] = {}
    for entry in entries:
        place = entry.key or entry.text, entry.is_heading
        if first := merged.get(place):
            amounts = _add_up([*first.amounts, *entry.amounts])
            merged[place] = replace(first, text=f"{first.text} + {entry.text}", amounts=amounts)
        else:
            merged[place] = entry
    return list(merged.values())


def _parts(line: str) -> list[str]:
    parts: list[str] = []
    for part in _ENTRY.findall(_FULL_STOP.sub(";", line)):
        part = _MARKERS.sub("", part).rstrip()
        if parts and _is_only_an_amount(part):
            parts[-1] += f", {part}"  # "milk, 2 gallons"
        elif words(part) or any(_pictures(part)):
            parts.append(part)
    return parts


def _is_only_an_amount(part: str) -> bool:
    if not any(character.isnumeric() for character in part[:2]) or len(part) > MAX_QUERY_CHARACTERS:
        return False
    return read_amount(f"it {part}")[1] == "it" and not read_amount(part)[1].isalpha()


def _pictures(text: str) -> Iterator[str]:
    """What each emoji is called."""
    return (unicodedata.name(sign).lower() for sign in text if unicodedata.category(sign) == "So")


def _add_up(amounts: list[Amount]) -> tuple[Amount, ...]:
    sums: dict[str, Amount] = {}
    for amount in amounts:
        unit = amount.size.measure if amount.size else amount.counted
        if (earlier := sums.get(unit)) is None:
            sums[unit] = amount
        elif earlier.total and amount.total:
            total = Size(earlier.total.amount + amount.total.amount, amount.total.measure)
            sums[unit] = replace(earlier, count=1, counted=Counted.TIMES, size=total)
        else:
            sums[unit] = replace(earlier, count=earlier.count + amount.count)
    return tuple(sums.values())


def _too_long(query: str, limit: str) -> TooLongError:
    return TooLongError(f"“{query[:30]}…” is too long: describe a product in at most {limit}.")
