"""A pasted shopping list, split into entries."""

import re
from dataclasses import dataclass

from recommender.retrieval.text import UNIT, TooLongError, query_words, words

MAX_LIST_CHARACTERS = 10_000
MAX_ENTRIES = 200
# A larger number with no "x" is more often pieces ("6 rolls") or a name ("7 up") than packs.
MAX_BARE_COUNT = 5

# A comma does not end an entry inside brackets or inside a number.
_ENTRY = re.compile(r"(?:\([^()]*\)|(?<=\d),(?=\d)|[^,;•])+")
_BULLET = r"[-*+>·\u2013\u2014\u2023\u2043\u25a0-\u25ff\u2610-\u2612\u2705\u2713\u2714\u2b1c\ufe0f]"
_CHECK_BOX = r"\[[ xX✓]?\]"
_NUMBERING = r"\(?\d{1,3}(?:\)|\.(?!\d))"
_MARKERS = re.compile(rf"^(?:\s|{_BULLET}|{_CHECK_BOX}|{_NUMBERING})+")

_COUNT = r"(?P<count>[1-9]\d?)"
_TIMES = "[x\u00d7]"
_MARKED_COUNTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_COUNT} ?{_TIMES} (?P<query>.+)",
        rf"{_TIMES}{_COUNT} (?P<query>.+)",
        rf"(?P<query>.+) \(?{_TIMES} ?{_COUNT}\)?",
        rf"(?P<query>.+) \(?{_COUNT} ?{_TIMES}\)?",
    )
]
# After these a number describes the product: "2 percent milk", "4 cheese pizza".
_DESCRIBED = r"(?:percent|in|ply|minute|hour|cheese|bean|grain|seed|spice|layer) \w"
_BARE_COUNT = re.compile(
    rf"{_COUNT} (?!{UNIT}|{_DESCRIBED})(?P<query>[^\W\d].*)",
    re.IGNORECASE,
)
# Counted by the piece on a list, but never sold by it.
_PIECES = re.compile(r"\b(?:eggs?|slices|cloves|rashers)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    # As written, less its bullet, number or check box.
    text: str
    # What to search for: the text less its count.
    query: str
    # Packs asked for; 1 when in doubt.
    count: int


def split_list(text: str) -> list[Entry]:
    """The entries in order, each fit to search for. Raises `TooLongError` past a limit."""
    if len(text) > MAX_LIST_CHARACTERS:
        raise TooLongError(f"A list can have at most {MAX_LIST_CHARACTERS:,} characters.")
    parts = (part for line in text.splitlines() for part in _ENTRY.findall(line))
    unmarked = (_MARKERS.sub("", part).rstrip() for part in parts)
    written = [part for part in unmarked if words(part)]
    if len(written) > MAX_ENTRIES:
        raise TooLongError(f"A list can have at most {MAX_ENTRIES} entries.")
    entries = [_read_entry(part) for part in written]
    for entry in entries:
        query_words(entry.query)  # Refuse the list now, and not halfway through matching it.
    return entries


def _read_entry(text: str) -> Entry:
    spaced = " ".join(text.split())
    for pattern in _MARKED_COUNTS:
        if marked := pattern.fullmatch(spaced):
            count = int(marked["count"])
            pieces = count > MAX_BARE_COUNT and _PIECES.search(spaced)
            return Entry(text, marked["query"], 1 if pieces else count)
    bare = _BARE_COUNT.fullmatch(spaced)
    if bare and int(bare["count"]) <= MAX_BARE_COUNT:
        return Entry(text, bare["query"], 1 if _PIECES.search(spaced) else int(bare["count"]))
    return Entry(text, spaced, 1)
