"""Suggestions for a query that is still being typed."""

from dataclasses import dataclass

import numpy as np

from recommender.arrays import Ints, Mask
from recommender.retrieval.engine import Engine, Taste
from recommender.retrieval.lists import read_entry
from recommender.retrieval.text import stems, words
from recommender.retrieval.traits import Aspect

SHORTEST_START = 2
# How much likelier a phrase is for beginning with what was typed.
BEGINS_SO = 10


@dataclass(frozen=True)
class Completions:
    # Kinds of goods and brands to search for, and then products: each likeliest first.
    phrases: list[str]
    rows: Ints
    # Whether the products are what was typed in full, rather than a guess at how it goes on.
    is_named: bool = False


def complete(
    engine: Engine,
    text: str,
    taste: Taste,
    phrases: int,
    products: int,
    welcome: Mask | None = None,
) -> Completions:
    """A phrase with no `welcome` row must be typed in full. Raises `TooLongError`."""
    typed = words(read_entry(text, engine.settings).query)
    if len("".join(typed)) < SHORTEST_START:
        return Completions([], np.zeros(0, np.int64))
    found = _phrases(engine, typed, taste, welcome)
    if len(engine.index.codes.rows(text)):
        query = text
    elif found:
        query = found[0]
    else:
        *others, last = typed
        query = " ".join([*others, engine.speller.complete(last, others, taste.log_prior)])
    hits = engine.search(query, taste, products)
    if hits.corrected and not found:
        found = _phrases(engine, words(hits.corrected), taste, welcome)
    return Completions(found[:phrases], hits.rows, query == text or _names(engine, typed, query))


def _names(engine: Engine, typed: list[str], phrase: str) -> bool:
    """Red wine is named by "wine", and not by "red"."""
    asked, whole = (stems(text, engine.settings.language) for text in (" ".join(typed), phrase))
    return whole[-len(asked) :] == asked


def _phrases(engine: Engine, typed: list[str], taste: Taste, welcome: Mask | None) -> list[str]:
    """Those in which each typed word begins a word, by how much of them is bought."""
    index, found = engine.index, list(engine.index.phrases.items())
    for start in (f" {word}" for word in typed):
        found = [(phrase, spaced) for phrase, spaced in found if start in spaced]
    if welcome is not None:
        found = [
            (phrase, spaced)
            for phrase, spaced in found
            if welcome[index.traits.rows((Aspect.PHRASE, phrase))].any()
            or _names(engine, typed, phrase)
        ]

    def weight(phrase: str, spaced: str) -> float:
        bought = np.exp(taste.log_prior[index.traits.rows((Aspect.PHRASE, phrase))]).sum()
        return float(bought) * (BEGINS_SO if spaced.startswith(f" {typed[0]}") else 1)

    distinct: dict[tuple[str, ...], str] = {}
    for phrase, _ in sorted(found, key=lambda pair: (-weight(*pair), pair)):
        distinct.setdefault(stems(phrase, engine.settings.language), phrase)
    return list(distinct.values())
