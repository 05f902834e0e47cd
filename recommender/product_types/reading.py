"""Reading one name by itself: which of its words say what the product is."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from recommender.product_types.lexicon import Kind, Lexicon, Phrase, Role, lexicon_for
from recommender.product_types.tokens import BREAK, key, keys, tokens
from recommender.retrieval.text import UNIT

_SIZE = re.compile(rf"\b\d[\d.,/x ]{{0,12}}-?{UNIT}", re.IGNORECASE)


class Mention(NamedTuple):
    """A known kind in a name. Mentions sort with the likeliest head first."""

    rank: int
    clause: int
    from_end: int
    start: int
    stop: int
    kind: Kind
    spelling: str | None


class Parse(NamedTuple):
    tokens: list[str]
    keys: Phrase
    mentions: list[Mention]
    # Where the head is by position alone: the end of the first clause that says anything.
    noun: int | None


@dataclass(frozen=True, slots=True)
class Reading:
    """In the name's own spelling. The brand and sizes are in neither part."""

    head: str
    descriptors: tuple[str, ...]


def read_name(name: str, brand: str = "", language: str = "english") -> Reading:
    """ "Organic Peanut Butter, 16 oz" has the head "Peanut Butter" and the descriptor "Organic"."""
    parsed = parse(name, brand, lexicon_for(language))
    if parsed.mentions and not ends_vaguely(parsed, lexicon_for(language)):
        start, stop = parsed.mentions[0].start, parsed.mentions[0].stop
    else:
        start, stop = (0, 0) if parsed.noun is None else (parsed.noun, parsed.noun + 1)
    rest = parsed.tokens[:start] + parsed.tokens[stop:]
    return Reading(
        head=" ".join(parsed.tokens[start:stop]),
        descriptors=tuple(token for token in rest if key(token) != BREAK),
    )


def parse(name: str, brand: str, lexicon: Lexicon) -> Parse:
    spelled = tokens(_SIZE.sub(BREAK, name))
    keyed = tuple(map(key, spelled))
    if brand and (span := _find(keys(brand), keyed)) and len(keyed[span]) < len(keyed):
        del spelled[span]
        keyed = keyed[: span.start] + keyed[span.stop :]
    return Parse(spelled, keyed, _mentions(keyed, lexicon), _noun(keyed, lexicon))


def ends_vaguely(parsed: Parse, lexicon: Lexicon) -> bool:
    """Whether the best mention only describes a later noun, as in "Blueberry Bar"."""
    best, noun = parsed.mentions[0], parsed.noun
    return (
        best.kind.role not in (Role.DISH, Role.WARE)
        and noun is not None
        and noun >= best.stop
        and parsed.keys[noun] in lexicon.vague
    )


def _find(phrase: Phrase, keyed: Phrase) -> slice | None:
    spans = (slice(start, start + len(phrase)) for start in range(len(keyed)))
    return next((span for span in spans if keyed[span] == phrase), None)


def _mentions(keyed: Phrase, lexicon: Lexicon) -> list[Mention]:
    """Takes the longest phrases from the right, so "peanut butter" hides "butter"."""
    found, stop = [], len(keyed)
    while stop:
        start = stop - 1
        for phrase, kind, spelling in lexicon.endings.get(keyed[start], ()):
            if keyed[max(0, stop - len(phrase)) : stop] == phrase:
                start = stop - len(phrase)
                before = keyed[:start]
                in_tail = not lexicon.tails.isdisjoint(before)
                rank = _rank(kind.role, in_tail)
                found.append(Mention(rank, before.count(BREAK), -stop, start, stop, kind, spelling))
                break
        stop = start
    return sorted(found)


def _rank(role: Role, in_tail: bool) -> int:
    if role is Role.WARE:
        return 1 if in_tail else 0
    if role is Role.DISH:
        return 3 if in_tail else 2
    if role is Role.STAPLE:
        return 5 if in_tail else 2
    return 6 if in_tail else 4


def _noun(keyed: Phrase, lexicon: Lexicon) -> int | None:
    noun = None
    for position, word in enumerate(keyed):
        if word == BREAK or word in lexicon.tails:
            if noun is not None:
                break
        elif word not in lexicon.plain and len(word) > 2 and word.isalpha():
            if lexicon.head_first:
                return position
            noun = position
    return noun
