"""Text to words and stems, alike for products and queries."""

import re
import unicodedata
from collections.abc import Sequence

import Stemmer

MAX_QUERY_CHARACTERS = 300
MAX_QUERY_WORDS = 20

# Units that mean nothing else, and those that are units only after a number ("pound cake").
_PLAIN_UNITS = r"kgs?|ml|lbs?|oz|dozen|(?:kilo|gram|litre|liter|ounce|gallon|quart|pint)s?"
_OTHER_UNITS = (
    r"g|gr|mg|l|cl|dl|fl\.? ?oz|gal|qt|pt|doz|ct|count|pk|pack|pcs?|tsp|tbsp|pounds?|cups?"
)
UNIT = rf"(?:{_PLAIN_UNITS}|{_OTHER_UNITS})\b"
_NUMBER = r"(?:\d+ ?[x×] ?|\d+ (?=\d/))?(?:\d+(?:[.,/]\d+)?|\d* ?[¼½¾])"  # noqa: RUF001
_SIZE = re.compile(
    rf"\b(?:{_NUMBER}[ -]?{UNIT}|(?:half )?(?:a )?(?:{_PLAIN_UNITS})\b)(?:\.? of\b)?"
)

_WORD = re.compile(r"\d+(?:[.,]\d+)?%|[^\W_]+")
_ACCENTS_AND_APOSTROPHES = re.compile("[\u0300-\u036f'\u2019]")
# Unicode does not see these as a letter and an accent.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"})


class TooLongError(ValueError):
    """A query or list is past a limit. The message is written for the shopper."""


def words(text: str) -> list[str]:
    """The words in lower case and without accents. A percentage, as in "2% milk", is a word."""
    return _WORD.findall(_fold(text))


def query_words(query: str) -> list[str]:
    """The words of a query, less its sizes and units."""
    if len(query) > MAX_QUERY_CHARACTERS:
        raise _too_long(query, f"{MAX_QUERY_CHARACTERS} characters")
    found = _WORD.findall(_SIZE.sub(" ", _fold(" ".join(query.split()))))
    if len(found) > MAX_QUERY_WORDS:
        raise _too_long(query, f"{MAX_QUERY_WORDS} words")
    return found


def stems(folded_words: Sequence[str], language: str) -> list[str]:
    # Threads must not share a stemmer, and one without a cache costs a microsecond to make.
    stemmed: list[str] = Stemmer.Stemmer(language, 0).stemWords(folded_words)
    return stemmed


def _fold(text: str) -> str:
    decomposed = unicodedata.normalize("NFD", text.casefold().replace(" %", "%"))
    return _ACCENTS_AND_APOSTROPHES.sub("", decomposed).translate(_PLAIN_LETTERS)


def _too_long(query: str, limit: str) -> TooLongError:
    return TooLongError(f"“{query[:30]}…” is too long: describe a product in at most {limit}.")
