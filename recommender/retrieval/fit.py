"""How well products fit a query: the terms that Larder adds to Equation 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, Ints, Mask
from recommender.product_types.tokens import key
from recommender.retrieval.fields import NO_ROWS, Bytes
from recommender.retrieval.index import SearchIndex
from recommender.retrieval.queries import Need, Query
from recommender.retrieval.text import stem
from recommender.retrieval.traits import Aspect, size_key
from recommender.retrieval.wording import Relation, Wording
from shop.catalogue.sizes import Size

FRESH = "fresh"
# How plainly a product has a word. NumPy is several times slower with an enum than with a number.
ABSENT, IN_CATEGORY, BY_STAND_IN, BY_SYNONYM, IN_NAME = range(5)
_AT_BEST = {Relation.STAND_IN: BY_STAND_IN, Relation.SYNONYM: BY_SYNONYM, Relation.MEMBER: IN_NAME}


@dataclass(frozen=True)
class Fit:
    """The products that are worth showing. Every array is (candidates,)."""

    rows: Ints
    scores: Floats
    # It has every needed word and no denied one.
    complete: Mask
    same_kind: Mask


class Wanted(NamedTuple):
    word: str
    need: Need
    # Of the word, or of any variant that stands for it: (rows,).
    presence: Bytes


class Fitter:
    """Fits one query."""

    def __init__(self, query: Query, index: SearchIndex, wording: Wording) -> None:
        self.query, self.index, self.wording = query, index, wording
        self.settings = index.settings
        self._presences: dict[str, Bytes] = {}

    def fit(self, size: Size | None) -> Fit:
        query, settings = self.query, self.settings
        wanted = [
            Wanted(word, need, self._presence_at(position))
            for position, (word, need) in enumerate(zip(query.words, query.needs, strict=True))
            if need is not Need.IDLE
        ]
        rows = self._candidates(wanted)
        if not settings.understands:
            everything = np.ones(len(rows), np.bool_)
            return Fit(rows, np.zeros(len(rows)), everything, everything)

        complete, kinds = self._complete(wanted, rows), [head.kind for head in query.heads]
        by_name = self._has(Aspect.NAME_KIND, kinds, rows)
        by_type = self._has(Aspect.TYPE_KIND, kinds, rows)
        # If anything has all the words, the rest are shown only if they are the right kind.
        if 0 < np.count_nonzero(complete) < len(rows):
            kept = (complete | by_name | by_type).nonzero()[0]
            rows, complete = rows[kept], complete[kept]
            by_name, by_type = by_name[kept], by_type[kept]

        same_kind = by_name | by_type
        nouns = [head.words[0] for head in query.heads if len(head.words) == 1]
        related = same_kind | self._has(Aspect.HEAD_WORD, nouns, rows)
        scores = self._word_scores(wanted, rows)
        scores += settings.kind_by_name * by_name + settings.kind_by_type * by_type
        scores += settings.related_kind * related - self._unasked(rows)
        if size:
            scores += settings.same_size * self._has(Aspect.SIZE, [size_key(size)], rows)
        return Fit(rows, scores, complete, same_kind)

    def _candidates(self, wanted: Sequence[Wanted]) -> Ints:
        """The word "frozen" alone finds all that is frozen, but "frozen peas" only peas."""
        needed = [each for each in wanted if each.need is Need.NEEDED]
        if not needed:
            return NO_ROWS
        telling = [each for each in needed if not self._is_form(each.word)] or needed
        return (reduce(np.maximum, (each.presence for each in telling)) > ABSENT).nonzero()[0]

    def _complete(self, wanted: Sequence[Wanted], rows: Ints) -> Mask:
        complete = np.ones(len(rows), np.bool_)
        for word, need, presence in wanted:
            if need is Need.NEEDED:
                complete &= presence.take(rows) > ABSENT
            elif need is Need.DENIED:
                complete &= self._says_it_lacks(word, rows) | (presence.take(rows) < BY_SYNONYM)
        return complete

    def _word_scores(self, wanted: Sequence[Wanted], rows: Ints) -> Floats:
        scores, costs = np.zeros(len(rows)), np.array(self.settings.presence_costs)
        share = self.settings.preference_share
        for word, need, everywhere in wanted:
            presence = everywhere.take(rows)
            if need is Need.DENIED:
                has, lacks = presence >= BY_SYNONYM, self._says_it_lacks(word, rows)
                scores += costs[ABSENT] * (share * lacks - (has & ~lacks))
            else:
                scores -= (share * costs if need is Need.PREFERRED else costs).take(presence)
        return scores

    def _unasked(self, rows: Ints) -> Floats:
        """The cost of the flavours, specialities and forms that the query does not mention."""
        query, settings = self.query, self.settings
        asked = {*query.words, *(word for variant in query.variants for word in variant.words)}
        mentioned = self.index.traits.total((Aspect.EXTRA, word) for word in set(map(key, asked)))
        extras = self.index.extras.take(rows) - mentioned.take(rows)
        cost = settings.unasked_extra * np.minimum(extras, settings.max_extras)
        if not any(stem(word, self.wording.language) in self.wording.forms for word in asked):
            cost += settings.unasked_form * self.index.processed.take(rows)
        return cost

    def _presence_at(self, position: int) -> Bytes:
        presence = self._presence(self.query.words[position])
        variants = [each for each in self.query.variants if each.start <= position < each.stop]
        for relation in {each.relation for each in variants}:
            phrases = (each.words for each in variants if each.relation is relation)
            found = reduce(np.maximum, map(self._presence_of_all, phrases))
            at_best = np.full_like(found, _AT_BEST[relation])
            presence = np.maximum(presence, np.minimum(found, at_best))
        return presence

    def _presence_of_all(self, phrase: list[str]) -> Bytes:
        telling = [word for word in phrase if key(word) not in self.wording.fillers]
        return reduce(np.minimum, map(self._presence, telling or phrase))

    def _presence(self, word: str) -> Bytes:
        root, index = stem(word, self.wording.language), self.index
        if root in self._presences:
            return self._presences[root]
        presence = np.zeros(len(index), np.uint8)
        presence[index.in_category(root)] = IN_CATEGORY
        presence[index.traits.rows((Aspect.IMPLIED, root))] = BY_SYNONYM
        for spelling in index.names.forms(root):
            presence[index.names.words.rows(spelling)] = IN_NAME
        if form := self.wording.forms.get(root):
            presence[index.traits.rows((Aspect.FORM, form))] = IN_NAME
        elif self._is_form(word):
            # Few fresh things say so, and "Fresh Cut" beans come in a can.
            presence = index.fresh.view(np.uint8) * np.uint8(IN_NAME)
        self._presences[root] = presence
        return presence

    def _is_form(self, word: str) -> bool:
        forms = self.wording.forms
        return stem(word, self.wording.language) in forms or (word == FRESH and bool(forms))

    def _says_it_lacks(self, word: str, rows: Ints) -> Mask:
        """As in "No Pulp", "Salt Free", "Unsalted"."""
        denials = self.index.names.words.has_any(["no", "without", "free", "zero"])
        lacks = (denials & (self._presence(word) > ABSENT)) | (self._presence(f"un{word}") > ABSENT)
        return lacks.take(rows)

    def _has(self, aspect: Aspect, values: Sequence[str], rows: Ints) -> Mask:
        return self.index.traits.has_any([(aspect, value) for value in set(values)]).take(rows)
