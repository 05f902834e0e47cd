"""Heads that the word lists lack, learned from where words stand in the catalogue's names."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from recommender.product_types.lexicon import Lexicon, Phrase
from recommender.product_types.reading import Parse
from recommender.product_types.settings import SETTINGS
from recommender.product_types.tokens import BREAK


class Nouns:
    def __init__(self, names: Sequence[Parse], unread: Sequence[Parse], lexicon: Lexicon) -> None:
        """`unread` are those of `names` that have no known head."""
        self._lexicon = lexicon
        uses = Counter(word for name in names for word in name.keys)
        as_noun = Counter(name.keys[name.noun] for name in names if name.noun is not None)
        spellings: defaultdict[Phrase, Counter[str]] = defaultdict(Counter)
        contexts: defaultdict[Phrase, set[Phrase]] = defaultdict(set)
        for name in unread:
            span = self._span(name)
            spellings[name.keys[span]][" ".join(name.tokens[span]).capitalize()] += 1
            # A noun keeps varied company; the last word of a slogan always follows the same one.
            neighbour = span.stop if lexicon.head_first else span.start - 1
            contexts[name.keys[span]].add(name.keys[max(neighbour, 0) : neighbour + 1])
        self._labels = {
            phrase: _usual_spelling(spelled)
            for phrase, spelled in spellings.items()
            if phrase
            and len(contexts[phrase]) >= SETTINGS.evidence
            and (len(phrase) > 1 or as_noun[phrase[0]] >= SETTINGS.noun_share * uses[phrase[0]])
        }

    def label(self, name: Parse) -> str | None:
        return self._labels.get(name.keys[self._span(name)])

    def _span(self, name: Parse) -> slice:
        """The noun; with the word before it if it is vague; empty if that does not help."""
        noun, lexicon = name.noun, self._lexicon
        if noun is None or any(m.start <= noun < m.stop for m in name.mentions):
            return slice(0, 0)
        if name.keys[noun] not in lexicon.vague:
            return slice(noun, noun + 1)
        before = name.keys[noun - 1] if noun else BREAK
        if not before.isalpha() or before in lexicon.plain:
            return slice(0, 0)
        # An "Almond bar" is a flavour of bar, not a kind of bar.
        flavoured = any(m.start < noun <= m.stop for m in name.mentions)
        return slice(0, 0) if flavoured else slice(noun - 1, noun + 1)


def _usual_spelling(spellings: Counter[str]) -> str:
    """The plural if it is ever used, since the thing can then be counted."""
    return max(spellings, key=lambda text: (text.endswith("s"), spellings[text], text))
