"""The word that a misspelt one was meant for."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import log

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq

from recommender.arrays import Floats, Ints
from recommender.retrieval.fields import Bytes
from recommender.retrieval.index import SearchIndex
from recommender.retrieval.text import stem
from recommender.retrieval.traits import Aspect
from recommender.retrieval.wording import Wording

# Logs of odds. A stray or wrong letter could have been any of the alphabet.
WRONG_LETTER = -2.5
WRONG_VOWEL = -1.0
WORD_FOR_GOODS = 2.0
CLEAR_LEAD = 1.0
# A word of this few names is taken for a slip, if a word for goods is this much commoner.
RARE_NAMES = 3
COMMONER = 30
# Two edits leave too little of a shorter word to be sure of it.
LETTERS_FOR_TWO_SURE_EDITS = 8
MAX_CANDIDATES = 8
_VOWELS_ALIKE = str.maketrans("eiouy", "aaaaa")


@dataclass(frozen=True)
class Spelling:
    words: list[str]
    # Whether some correction could as well have been another.
    guessed: bool = False


@dataclass(frozen=True, eq=False)
class Speller:
    index: SearchIndex
    wording: Wording

    def correct(self, typed: list[str], log_prior: Floats, keep: Iterable[str] = ()) -> Spelling:
        """Each unknown word becomes its likeliest near word.

        That is the one found with most of the query's other words, and then the most bought,
        allowing for how easy the slip is.
        """
        suspects = list(filter(self._is_suspect, dict.fromkeys(typed)))
        kept = set(keep if suspects else ())
        tried = [word for word in suspects if word not in kept]
        near = {w: self._near_words(w) for w in tried[: self.index.settings.max_corrections]}
        if not any(near.values()):
            return Spelling(typed)
        company = self.company(word for word in typed if word not in near)
        corrections, guessed = {}, False
        for word, candidates in near.items():
            ranked = sorted((self._merit(word, c, company, log_prior), c) for c in candidates)
            if ranked:
                (matched, odds), best = ranked.pop()
                close = bool(ranked) and ranked[-1][0] > (matched, odds - CLEAR_LEAD)
                far = OSA.distance(word, best) > 1 and len(best) < LETTERS_FOR_TWO_SURE_EDITS
                guessed |= close or far or word in self.index.vocabulary
                corrections[word] = best
                company[self._rows(best)] += 1
        return Spelling([corrections.get(word, word) for word in typed], guessed)

    def complete(self, start: str, others: list[str], log_prior: Floats) -> str:
        """The likeliest word that starts so, or `start` itself if there is none."""
        found = [word for word in self._by_first[start[0]] if word.startswith(start)]
        company = self.company(others)

        def merit(word: str) -> tuple[int, float]:
            return self._support(word, company, log_prior)

        return max(self._commonest(found), key=merit, default=start)

    def company(self, others: Iterable[str]) -> Bytes:
        """How many of these words each product has: (rows,)."""
        company = np.zeros(len(self.index), np.uint8)
        for word in set(others):
            if not self.wording.is_minor(word):
                company[self._rows(word)] += 1
        return company

    def _is_suspect(self, word: str) -> bool:
        index = self.index
        if not word.isalpha() or len(word) < index.settings.letters_for_one_edit:
            return False
        if not index.settings.understands:
            return not index.forms(stem(word, self.wording.language))
        if self.wording.knows(word) or (Aspect.BRAND_WORD, word) in index.traits.in_use:
            return False
        return index.vocabulary.get(word, 0) <= RARE_NAMES

    def _near_words(self, word: str) -> list[str]:
        """Those one edit away or, failing those, two. Swapping neighbouring letters is one edit.

        One edit leaves the first letter or the last. Two must leave the first, or a shop with no
        diapers would offer capers.
        """
        vocabulary, language = self.index.vocabulary, self.wording.language
        same_first = self._by_first[word[0]]
        near = _within(1, word, same_first) + _within(1, word, self._by_last[word[-1]])
        if names := sum(vocabulary[form] for form in self.index.forms(stem(word, language))):
            goods = [each for each in near if self.wording.is_goods(each)]
            enough = COMMONER * names if word in vocabulary else 0
            near = [each for each in goods if vocabulary.get(each, 0) > enough]
        elif not near and len(word) >= self.index.settings.letters_for_two_edits:
            near = _within(2, word, same_first)
        # One form of each word, so that "bananas" is no rival to "banana".
        forms = sorted(near, key=lambda each: (_slip(word, each), vocabulary.get(each, 0), each))
        return self._commonest({stem(each, language): each for each in forms}.values())

    def _commonest(self, found: Iterable[str]) -> list[str]:
        is_goods, uses = self.wording.is_goods, self.index.vocabulary
        ranked = sorted(found, key=lambda word: (not is_goods(word), -uses.get(word, 0), word))
        return ranked[:MAX_CANDIDATES]

    def _merit(self, typed: str, word: str, company: Bytes, log_prior: Floats) -> tuple[int, float]:
        matched, odds = self._support(word, company, log_prior)
        if self.index.settings.understands:
            odds += _slip(typed, word) + WORD_FOR_GOODS * self.wording.is_goods(word)
        return matched, odds

    def _support(self, word: str, company: Bytes, log_prior: Floats) -> tuple[int, float]:
        """The most other words that it is found with, and the log of those products' prior."""
        rows = self._rows(word)
        if not len(rows):
            return 0, -log(len(company) + 1)
        found_with = company[rows]
        most = found_with.max()
        return int(most), log(np.exp(log_prior[rows[found_with == most]]).sum())

    def _rows(self, word: str) -> Ints:
        root, index = stem(word, self.wording.language), self.index
        if forms := index.names.forms(root):
            return np.concatenate([index.names.words.rows(form) for form in forms])
        return index.in_category(root)

    @cached_property
    def _by_first(self) -> defaultdict[str, list[str]]:
        return self._by_letter(0)

    @cached_property
    def _by_last(self) -> defaultdict[str, list[str]]:
        return self._by_letter(-1)

    def _by_letter(self, position: int) -> defaultdict[str, list[str]]:
        groups = defaultdict(list)
        for word in self.wording.goods.union(self.index.vocabulary):
            groups[word[position]].append(word)
        return groups


def _within(edits: int, word: str, others: list[str]) -> list[str]:
    found = process.extract(word, others, scorer=OSA.distance, score_cutoff=edits, limit=None)
    return [near for near, distance, _ in found if distance]


def _slip(typed: str, word: str) -> float:
    """Leaving out, swapping and doubling letters are the easy slips."""
    if LCSseq.similarity(typed, word) == len(typed) or set(typed) == set(word):
        return 0
    alike = typed.translate(_VOWELS_ALIKE) == word.translate(_VOWELS_ALIKE)
    return WRONG_VOWEL if alike else WRONG_LETTER
