"""From a query or a list to products."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from recommender.arrays import Floats, Ints, Mask
from recommender.product_types.tokens import BREAK
from recommender.retrieval.fit import Fit, Fitter
from recommender.retrieval.index import SearchIndex
from recommender.retrieval.lists import Entry, merge, read_entry, split_list
from recommender.retrieval.queries import Need, Query, joinable, query_words, read_query
from recommender.retrieval.spelling import Speller, Spelling
from recommender.retrieval.text import stem
from recommender.retrieval.traits import read_head
from recommender.retrieval.wording import Rule, general_wording

_OR = re.compile(r" or |(?<=[^\W\d]{3}) ?/ ?(?=[^\W\d]{3})", re.IGNORECASE)
_AND = re.compile(r" (?:and|&|\+) (?![^()]*\))", re.IGNORECASE)
MAX_PARTS = 3


class Doubt(StrEnum):
    """Why a product may not be what was meant. Empty if there is no reason to think so."""

    NONE = ""
    WORDS = "words"  # it lacks a word of the query
    KIND = "kind"  # it has the words, but is another kind of thing: butter cookies for "butter"
    SPELLING = "spelling"  # the query's spelling was guessed


@dataclass(frozen=True)
class Hits:
    # The best products' rows, their g(z, s) and the doubt about each, best first.
    rows: Ints
    scores: Floats
    doubts: tuple[Doubt, ...]
    # How many products match, however few were asked for.
    total: int
    # What was searched for instead, if a word was misspelt.
    corrected: str | None = None

    @property
    def is_sure(self) -> bool:
        return bool(self.doubts) and not self.doubts[0]


@dataclass(frozen=True)
class Taste:
    """Whom a search is for."""

    # Equation 1's log p(z), the shop's or a household's: (rows,).
    log_prior: Floats
    # The rows that the household buys.
    usual: Ints = field(default_factory=lambda: np.zeros(0, np.int64))

    @cached_property
    def is_usual(self) -> Mask:
        """(rows,)"""
        mask = np.zeros(len(self.log_prior), np.bool_)
        mask[self.usual] = True
        return mask


class Engine:
    """Methods that take text raise `TooLongError` if it is past a limit."""

    def __init__(self, index: SearchIndex, own_rules: Iterable[Rule] = ()) -> None:
        self.index, self.settings = index, index.settings
        general = general_wording(index.settings)
        self.wording = replace(general, rules=(*general.rules, *own_rules))
        self.speller = Speller(index, self.wording)

    def search(self, text: str, taste: Taste, limit: int, *, as_typed: bool = False) -> Hits:
        return self.match(read_entry(text, self.settings), taste, limit, as_typed=as_typed)

    def match_list(self, text: str, taste: Taste, limit: int) -> list[tuple[Entry, Hits]]:
        """Every entry, found or not. "Eggs and milk" is two, and "mac and cheese" one."""
        found: dict[str, Hits] = {}

        def hits(entry: Entry) -> Hits:
            if entry.text not in found:
                found[entry.text] = self.match(entry, taste, limit)
            return found[entry.text]

        entries = []
        for entry in split_list(text, self.settings):
            parts = self._parts(entry)
            apart = parts and not hits(entry).is_sure and all(hits(p).is_sure for p in parts)
            entries += parts if apart else [entry]
        return [(entry, hits(entry)) for entry in merge(entries)]

    def match(self, entry: Entry, taste: Taste, limit: int, *, as_typed: bool = False) -> Hits:
        """An exact SKU or barcode comes first. Of "A or B", the first that the shop surely has."""
        if len(taste.log_prior) != len(self.index):
            rows = len(taste.log_prior)
            raise ValueError(f"The prior has {rows} rows and the index {len(self.index)}.")
        if limit < 1:
            raise ValueError("The limit must be one or more.")
        coded = self.index.codes.rows(entry.text)
        if not len(coded) and entry.amounts:
            coded = self.index.codes.rows(entry.query)
        tried = []
        for option in self._options(entry.query):
            hits = self._rank(option, entry, taste, limit, as_typed=as_typed or bool(len(coded)))
            if len(coded):
                return _put_first(coded, hits, limit)
            if hits.is_sure:
                return hits
            tried.append(hits)
        return next((hits for hits in tried if hits.total), tried[0])

    def _parts(self, entry: Entry) -> list[Entry]:
        parts = _AND.split(entry.text)
        if not 1 < len(parts) <= MAX_PARTS or not self.settings.understands:
            return []
        return [read_entry(part, self.settings) for part in parts]

    def _options(self, query: str) -> Iterator[str]:
        options = _OR.split(query)[:MAX_PARTS] if self.settings.understands else [query]
        # "Chicken or beef broth" begins with chicken broth.
        if len(options[0].split()) == 1 and (shared := options[-1].split()[1:]):
            yield " ".join([options[0], *shared])
        yield from options

    def _rank(self, text: str, entry: Entry, taste: Taste, limit: int, *, as_typed: bool) -> Hits:
        """Equation 1, with the terms of `fit`. Ties go to the lower id."""
        index, settings = self.index, self.settings
        typed = query_words(text)
        spelling = Spelling(typed)
        if not as_typed:
            keep = joinable(typed, index, self.wording) if settings.understands else ()
            spelling = self.speller.correct(typed, taste.log_prior, keep)
        query = read_query(self._with_form(spelling.words, entry), index, self.wording)
        size = next((amount.size for amount in entry.amounts), None)
        fit = Fitter(query, index, self.wording).fit(size)

        scores = taste.log_prior.take(fit.rows) + fit.scores
        for root in _wanted_stems(query, settings.language):
            scores += settings.text_weight * index.bm25(root, fit.rows)
        if len(taste.usual) and settings.understands:
            scores += settings.usual * (taste.is_usual[fit.rows] & fit.complete & fit.same_kind)

        best = _best(scores, index.ids.take(fit.rows), limit)
        doubts = tuple(_doubt(fit, place, query, spelling) for place in best.tolist())
        meant = " ".join(word for word in spelling.words if word != BREAK)
        corrected = meant if spelling.words != typed else None
        return Hits(fit.rows[best], scores[best], doubts, len(fit.rows), corrected)

    def _with_form(self, typed: list[str], entry: Entry) -> list[str]:
        """A can of peaches is not a peach, but a can of cola is cola."""
        if entry.is_canned and self.wording.lexicon.states:
            head = read_head(" ".join(typed), self.wording)
            if head.is_fresh or not head.labels:
                return ["canned", *typed]
        return typed


def _wanted_stems(query: Query, language: str) -> list[str]:
    needs = zip(query.words, query.needs, strict=True)
    return sorted({stem(word, language) for word, need in needs if need is Need.NEEDED})


def _best(scores: Floats, ids: Ints, limit: int) -> Ints:
    # Sorting every match of a word like "organic" would take most of the search's time.
    least = np.partition(scores, -limit)[-limit] if limit < len(scores) else -np.inf
    places = (scores >= least).nonzero()[0]
    return places[np.lexsort((ids[places], -scores[places]))[:limit]]


def _doubt(fit: Fit, place: int, query: Query, spelling: Spelling) -> Doubt:
    if not fit.complete[place]:
        return Doubt.WORDS
    if query.names_a_kind and not fit.same_kind[place]:
        return Doubt.KIND
    return Doubt.SPELLING if spelling.guessed else Doubt.NONE


def _put_first(rows: Ints, hits: Hits, limit: int) -> Hits:
    others = np.flatnonzero(~np.isin(hits.rows, rows))
    scores = np.full(len(rows), hits.scores.max(initial=0) + 1)
    return Hits(
        np.concatenate([rows, hits.rows[others]])[:limit],
        np.concatenate([scores, hits.scores[others]])[:limit],
        ((Doubt.NONE,) * len(rows) + tuple(hits.doubts[place] for place in others))[:limit],
        hits.total + len(rows) - (len(hits.rows) - len(others)),
    )
