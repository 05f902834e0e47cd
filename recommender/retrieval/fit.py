"""How well products fit a query: the terms that Larder adds to Equation 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import reduce

import numpy as np

from recommender.arrays import Floats, Ints, Mask
from recommender.product_types.tokens import key
from recommender.retrieval.fields import Bytes
from recommender.retrieval.index import SearchIndex
from recommender.retrieval.queries import Need, Query
from recommender.retrieval.text import stem
from recommender.retrieval.traits import Aspect, size_key
from recommender.retrieval.wording import Relation, Wording
from shop.catalogue.sizes import Size

FRESH = "fresh"


class Presence(IntEnum):
    """How plainly a product has a word."""

    ABSENT = 0
    IN_CATEGORY = 1
    BY_STAND_IN = 2
    BY_SYNONYM = 3
    IN_NAME = 4


_AT_BEST = {
    Relation.STAND_IN: Presence.BY_STAND_IN,
    Relation.SYNONYM: Presence.BY_SYNONYM,
    Relation.MEMBER: Presence.IN_NAME,
}


@dataclass(frozen=True)
class Fit:
    """The products that have some needed word. Every array is (candidates,)."""

    rows: Ints
    scores: Floats
    # It has every needed word and no denied one.
    complete: Mask
    same_kind: Mask


class Fitter:
    """Fits one query."""

    def __init__(self, query: Query, index: SearchIndex, wording: Wording) -> None:
        self.query, self.index, self.wording = query, index, wording
        self.settings = index.settings
        self._presences: dict[str, Bytes] = {}
        self._forms = {
            stem(form.lower(), wording.language): form for form in wording.lexicon.states
        }

    def fit(self, size: Size | None) -> Fit:
        query, settings = self.query, self.settings
        wanted = [
            (word, need, self._presence_at(position))
            for position, (word, need) in enumerate(zip(query.words, query.needs, strict=True))
            if need is not Need.IDLE
        ]
        rows = self._candidates(
            [(w, presence) for w, need, presence in wanted if need is Need.NEEDED]
        )
        scores, complete = np.zeros(len(rows)), np.ones(len(rows), np.bool_)
        if not settings.understands:
            return Fit(rows, scores, complete, complete)

        costs = np.array(settings.presence_costs)
        for word, need, everywhere in wanted:
            presence = everywhere[rows]
            if need is Need.DENIED:
                has, lacks = presence >= Presence.BY_SYNONYM, self._says_it_lacks(word)[rows]
                scores += costs[Presence.ABSENT] * (
                    settings.preference_share * lacks - (has & ~lacks)
                )
                complete &= lacks | ~has
            elif need is Need.PREFERRED:
                scores -= settings.preference_share * costs[presence]
            else:
                scores -= costs[presence]
                complete &= presence > Presence.ABSENT

        by_name, by_type, related = self._kinds(rows)
        scores += settings.kind_by_name * by_name + settings.kind_by_type * by_type
        scores += settings.related_kind * related - self._unasked(rows)
        if size:
            scores += settings.same_size * self._has(Aspect.SIZE, [size_key(size)])[rows]
        return Fit(rows, scores, complete, by_name | by_type)

    def _candidates(self, needed: Sequence[tuple[str, Bytes]]) -> Ints:
        """The word "frozen" alone finds all that is frozen, but "frozen peas" only peas."""
        telling = [presence for word, presence in needed if not self._is_form(word)]
        presences = telling or [presence for _, presence in needed]
        if not presences:
            return np.zeros(0, np.int64)
        return np.flatnonzero(reduce(np.maximum, presences) > 0)

    def _kinds(self, rows: Ints) -> tuple[Mask, Mask, Mask]:
        heads = self.query.heads
        kinds = [head.kind for head in heads]
        by_name = self._has(Aspect.NAME_KIND, kinds)[rows]
        by_type = self._has(Aspect.TYPE_KIND, kinds)[rows]
        nouns = [head.words[0] for head in heads if len(head.words) == 1]
        return by_name, by_type, by_name | by_type | self._has(Aspect.HEAD_WORD, nouns)[rows]

    def _unasked(self, rows: Ints) -> Floats:
        """The cost of the flavours, specialities and forms that the query does not mention."""
        query, settings = self.query, self.settings
        asked = {*query.words, *(word for variant in query.variants for word in variant.words)}
        extras = self.index.extras[rows]
        for word in set(map(key, asked)):
            extras -= self._has(Aspect.EXTRA, [word])[rows]
        cost = settings.unasked_extra * np.minimum(extras, settings.max_extras)
        if self._forms.keys().isdisjoint(stem(word, self.wording.language) for word in asked):
            cost += settings.unasked_form * self.index.processed[rows]
        return cost

    def _presence_at(self, position: int) -> Bytes:
        """Of one of the query's words, or of any variant that stands for it: (rows,)."""
        presence = self._presence(self.query.words[position])
        for variant in self.query.variants:
            if variant.start <= position < variant.stop:
                telling = [word for word in variant.words if key(word) not in self.wording.fillers]
                all_words = reduce(np.minimum, map(self._presence, telling or variant.words))
                at_best = np.full_like(presence, _AT_BEST[variant.relation])
                presence = np.maximum(presence, np.minimum(all_words, at_best))
        return presence

    def _presence(self, word: str) -> Bytes:
        root, index = stem(word, self.wording.language), self.index
        if root in self._presences:
            return self._presences[root]
        presence = (index.in_category(root) > 0).view(np.uint8)
        presence[index.traits.rows((Aspect.TYPE_WORD, root))] = Presence.BY_SYNONYM
        presence[index.traits.rows((Aspect.IMPLIED, root))] = Presence.BY_SYNONYM
        for form in index.names.forms(root):
            presence[index.names.words.rows(form)] = Presence.IN_NAME
        if root in self._forms:
            presence[index.traits.rows((Aspect.FORM, self._forms[root]))] = Presence.IN_NAME
        elif self._is_form(word):
            # Few fresh things say so, and "Fresh Cut" beans come in a can.
            presence = (~index.processed).view(np.uint8) * np.uint8(Presence.IN_NAME)
        self._presences[root] = presence
        return presence

    def _is_form(self, word: str) -> bool:
        return stem(word, self.wording.language) in self._forms or (
            word == FRESH and bool(self._forms)
        )

    def _says_it_lacks(self, word: str) -> Mask:
        """As in "No Pulp", "Salt Free", "Unsalted": (rows,)."""
        denials = self.index.names.words.has_any(["no", "without", "free", "zero"])
        return (denials & (self._presence(word) > 0)) | (self._presence(f"un{word}") > 0)

    def _has(self, aspect: Aspect, values: Sequence[str]) -> Mask:
        return self.index.traits.has_any([(aspect, value) for value in values])
