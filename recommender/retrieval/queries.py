"""What a query asks for: which words matter, what else they may be called, and its head."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise

from recommender.product_types.tokens import BREAK, key
from recommender.retrieval.index import SearchIndex
from recommender.retrieval.text import stem, words
from recommender.retrieval.traits import Head, read_head
from recommender.retrieval.wording import Relation, Wording

LONGEST_PHRASE = 5
SHORTEST_PART = 3
_CLAUSE_END = re.compile(r"[()\[\],:]|\s[-\u2013]\s")
_DENIALS = ("no", "not", "without", "except")


class Need(Enum):
    NEEDED = auto()
    PREFERRED = auto()
    DENIED = auto()
    IDLE = auto()


@dataclass(frozen=True)
class Variant:
    """Other words for `Query.words[start:stop]`."""

    start: int
    stop: int
    words: list[str]
    relation: Relation


@dataclass(frozen=True)
class Query:
    # With `BREAK` between clauses.
    words: list[str]
    needs: list[Need]
    variants: list[Variant]
    # Of the query as typed, and as each variant would have it.
    heads: list[Head]
    # Whether it names a kind of goods, and not only a brand or a word that the lists lack.
    names_a_kind: bool = False


def query_words(text: str) -> list[str]:
    clauses = (words(part) for part in _CLAUSE_END.split(text.replace("&", " and ")))
    return [word for clause in clauses if clause for word in (BREAK, *clause)][1:]


def read_query(typed: list[str], index: SearchIndex, wording: Wording) -> Query:
    if not index.settings.understands:
        return Query(typed, [Need.IDLE if w == BREAK else Need.NEEDED for w in typed], [], [])
    needs = _needs(typed, wording)
    head = _head(typed, needs, wording)
    variants = list(_variants(typed, needs, head, index, wording))
    # "Fish" stands for salmon and cod, and not for whatever is called "Swedish Fish".
    heads = [] if any(each.relation is Relation.MEMBER for each in variants) else [head]
    for each in variants:
        if each.stop - each.start > 1:
            # No word of a known phrase is a mere preference: "chopped tomatoes".
            span = slice(each.start, each.stop)
            needs[span] = [Need.NEEDED if n is Need.PREFERRED else n for n in needs[span]]
        if needs[each.stop - 1] is not Need.DENIED:
            reading = *typed[: each.start], *each.words, *typed[each.stop :]
            heads.append(_head_of_variant(reading, wording))
    for position, word in enumerate(typed):
        # "Bags" is only packaging in "rice bags", but not in "trash bags".
        if needs[position] in (Need.PREFERRED, Need.IDLE) and _is_in_head(word, head, wording):
            needs[position] = Need.NEEDED
    return Query(typed, needs, variants, [each for each in heads if each.kind], bool(head.labels))


def joinable(typed: list[str], index: SearchIndex, wording: Wording) -> Iterator[str]:
    """Words that are not misspelt, but only joined or split otherwise than in the catalogue."""
    for first, second in pairwise(typed):
        if _is_word(first + second, index, wording):
            yield from (first, second)
    for word in typed:
        parts = _split(word, index, wording)
        if parts and read_head(" ".join(parts), wording).words == tuple(map(key, parts)):
            yield word


def _needs(typed: list[str], wording: Wording) -> list[Need]:
    needs, clause = [], Need.NEEDED
    for position, word in enumerate(typed):
        if word == BREAK:
            need, clause = Need.IDLE, Need.NEEDED
        elif wording.fillers and position and word in (*_DENIALS, "for"):
            # What follows "for" is an occasion or a person: "for the cake", "for kids".
            need, clause = Need.IDLE, Need.PREFERRED if word == "for" else Need.DENIED
        elif key(word) in wording.fillers and typed[position - 1] != "vitamin":
            need = Need.IDLE
        elif clause is Need.NEEDED and key(word) in wording.preferences:
            need = Need.PREFERRED
        else:
            need = clause
        needs.append(need)
    if Need.NEEDED not in needs:
        best = Need.PREFERRED if Need.PREFERRED in needs else Need.IDLE
        return [
            Need.NEEDED if n is best and w != BREAK else n
            for w, n in zip(typed, needs, strict=True)
        ]
    return needs


def _head(typed: list[str], needs: list[Need], wording: Wording) -> Head:
    """Read from the words up to any "for" or "no", and without idle words at the end."""
    stop = next((i for i, w in enumerate(typed) if i and w in (*_DENIALS, "for")), len(typed))
    while stop > 1 and needs[stop - 1] is Need.IDLE:
        stop -= 1
    head = read_head(" ".join(typed[:stop]), wording)
    if stop > 1 and len(head.words) < 2:
        # A "water melon" is no water.
        joined = read_head(typed[stop - 2] + typed[stop - 1], wording)
        head = joined if joined.labels else head
    if head.labels:
        return head
    # "Food for my cat" is cat food.
    if "for" in typed[1:-1]:
        turned = read_head(f"{typed[-1]} {typed[stop - 1]}", wording)
        if len(turned.words) == 2:
            return turned
    needed = (word for word, need in zip(typed, needs, strict=True) if need is Need.NEEDED)
    return read_head(" ".join(needed), wording)


@lru_cache(maxsize=1024)
def _head_of_variant(reading: tuple[str, ...], wording: Wording) -> Head:
    """Kept, since "fruit" has dozens of variants, and they are the same for every shopper."""
    return _head(list(reading), _needs(list(reading), wording), wording)


def _is_in_head(word: str, head: Head, wording: Wording) -> bool:
    """And in its usual name: "bag" is no part of "Tea", though "tea bag" is a name for it."""
    usual = (key(each) for label in head.labels for each in words(label))
    return key(word) in head.words and key(word) in usual and key(word) not in wording.fillers


def _variants(
    typed: list[str], needs: list[Need], head: Head, index: SearchIndex, wording: Wording
) -> Iterator[Variant]:
    roots = tuple(stem(word, wording.language) for word in typed)
    spans = [
        (start, stop)
        for start in range(len(typed))
        for stop in range(start + 1, min(start + LONGEST_PHRASE, len(typed)) + 1)
        if roots[start:stop] in wording.rules_by_stems
    ]
    joined = [
        (i, i + 2) for i, pair in enumerate(pairwise(typed)) if "".join(pair) in wording.goods
    ]
    for start, stop in spans:
        if any(a <= start and stop <= b and b - a > stop - start for a, b in spans + joined):
            continue
        # The "fish" of "fish sauce" and the "cream" of "ice cream" are no family's name.
        ends = Need.NEEDED not in needs[stop:] and len(head.words) <= stop - start
        for rule in wording.rules_by_stems[roots[start:stop]]:
            if ends or rule.relation is not Relation.MEMBER:
                yield Variant(start, stop, words(rule.finds), rule.relation)
    for start, (first, second) in enumerate(pairwise(typed)):
        if _is_word(first + second, index, wording):
            yield Variant(start, start + 2, [first + second], Relation.SYNONYM)
    for start, word in enumerate(typed):
        if parts := _split(word, index, wording):
            yield Variant(
                start,
                start + 1,
                parts,
                Relation.SYNONYM if wording.is_goods(word) else Relation.STAND_IN,
            )


def _is_word(word: str, index: SearchIndex, wording: Wording) -> bool:
    return wording.is_goods(word) or bool(index.forms(stem(word, wording.language)))


def _split(word: str, index: SearchIndex, wording: Wording) -> list[str]:
    """The two words that it may be made of: "almondmilk", "papertowels"."""
    cuts = range(SHORTEST_PART, len(word) - SHORTEST_PART + 1)
    uses = index.vocabulary
    pairs = [
        [word[:cut], word[cut:]]
        for cut in cuts
        if word[:cut] in uses and _is_word(word[cut:], index, wording)
    ]
    return max(pairs, key=lambda pair: min(uses.get(part, 0) for part in pair), default=[])
