"""Text to words and stems, alike for products and queries."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

from shop.catalogue.sizes import UNIT_SPELLINGS

UNIT = rf"(?:fl\.? ?oz|fluid ounce|{'|'.join(sorted(UNIT_SPELLINGS))})s?\b"
# Anything longer is no word, and would only fill the cache.
LONGEST_STEMMED = 40

_WORD = re.compile(r"\d+(?:[.,]\d+)?%|[^\W_]+")
_ACCENTS_AND_APOSTROPHES = re.compile("[\u0300-\u036f'\u2019]")
# Unicode does not see these as a letter and an accent.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"})


class TooLongError(ValueError):
    """A query or list is past a limit. The message is written for the shopper."""


def words(text: str) -> list[str]:
    """The words in lower case and without accents. A percentage, as in "2% milk", is a word."""
    text = text.casefold().replace(" %", "%")
    if not text.isascii():
        text = unicodedata.normalize("NFD", text).translate(_PLAIN_LETTERS)
    return _WORD.findall(_ACCENTS_AND_APOSTROPHES.sub("", text))


def stem(word: str, language: str) -> str:
    return _stem(word, language) if len(word) <= LONGEST_STEMMED else word


@lru_cache(maxsize=1 << 14)
def _stem(word: str, language: str) -> str:
    # Threads must not share a stemmer, and one without a cache costs a microsecond to make.
    stemmed: str = Stemmer.Stemmer(language, 0).stemWord(word)
    return stemmed


def stems(text: str, language: str) -> tuple[str, ...]:
    return tuple(stem(word, language) for word in words(text))
