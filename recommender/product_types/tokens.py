"""A name as clauses of words, and the key under which the forms of a word meet."""

import re
from functools import lru_cache

from recommender.retrieval.text import words

BREAK = ","
_TOKEN = re.compile(r"\d+(?:[.,]\d+)?%?(?!\w)|\w+(?:['\u2019]\w+)*|[&+,;:()\[\]|]|\s[-\u2013]\s")
_IRREGULAR = {"leaves": "leaf", "loaves": "loaf", "chilies": "chili", "chillies": "chili"}
# Their singulars are other things: "Mint", "Sweet".
_ONLY_PLURAL = frozenset({"mints", "sweets", "franks", "elbows", "oats", "preserves"})
# Endings on which singular and plural disagree: "berry" and "berries", "cookie" and "cookies".
_ENDING = re.compile(r"(?<=\w\w)(?:ies?|y)$|(?:(?<=ch|sh|ss)|(?<=[ox]))es?$|(?<=\w\w[^s])s$")


def tokens(text: str) -> list[str]:
    """Words as they are spelled, and the punctuation that separates clauses."""
    return _TOKEN.findall(text)


@lru_cache(maxsize=1 << 14)
def key(token: str) -> str:
    """The same for any case, accents and number. It is for matching, and never shown."""
    if token in "&+":
        return "and"
    word = "".join(words(token))
    if word in _ONLY_PLURAL:
        return word
    singular = _ENDING.sub(lambda end: "y" * (end[0][0] in "iy"), _IRREGULAR.get(word, word))
    return singular or BREAK


def keys(text: str) -> tuple[str, ...]:
    return tuple(map(key, tokens(text)))
