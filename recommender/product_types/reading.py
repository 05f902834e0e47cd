"""Reading one name by itself: which of its words say what the product is."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from recommender.product_types.lexicon import Kind, Lexicon, Phrase, Role, lexicon_for
from recommender.product_types.tokens import BREAK, key, keys, tokens
from recommender.retrieval.text import UNIT

# From this rank on, a mention is a mere ingredient in a tail.
TAIL_RANK = 6
_STRONG = (Role.DISH, Role.WARE)
_SIZE = re.compile(rf"\b\d[\d.,/x ]{{0,12}}-?{UNIT}", re.IGNORECASE)


class Mention(NamedTuple):
    """A known kind in a name. Mentions sort with the likeliest head first."""

    rank: int
    clause: int
    from_end: int
    start: int
    stop: int
    # Whether it ends its clause, packaging and praise aside.
    last: bool
    kind: Kind
    spelling: str | None


class Parse(NamedTuple):
    tokens: list[str]
    keys: Phrase
    mentions: list[Mention]
    # Where the head is by position alone: the end of the first clause that says anything.
    noun: int | None


def head_of(name: str, brand: str = "", language: str = "english") -> str:
    """In the name's own spelling: "Peanut Butter" of "Organic Peanut Butter, 16 oz"."""
    lexicon = lexicon_for(language)
    parsed = parse(name, brand, lexicon)
    if parsed.mentions and not ends_vaguely(parsed, lexicon):
        return " ".join(parsed.tokens[parsed.mentions[0].start : parsed.mentions[0].stop])
    return "" if parsed.noun is None else parsed.tokens[parsed.noun]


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
    if noun is None or noun < best.stop or best.kind.role is Role.WARE:
        return False
    return parsed.keys[noun] in (lexicon.remakes if best.kind.role is Role.DISH else lexicon.vague)


def _find(phrase: Phrase, keyed: Phrase) -> slice | None:
    spans = (slice(start, start + len(phrase)) for start in range(len(keyed)))
    return next((span for span in spans if keyed[span] == phrase), None)


def _mentions(keyed: Phrase, lexicon: Lexicon) -> list[Mention]:
    found = []
    for start, stop, kind, spelling in _phrases(keyed, lexicon):
        before, after = keyed[:start], keyed[stop:]
        if kind.role not in _STRONG and _is_denied(before, after, lexicon):
            continue
        last = _ends_clause(after, lexicon)
        rank = _rank(kind.role, last=last, in_tail=not lexicon.tails.isdisjoint(before))
        found.append(Mention(rank, before.count(BREAK), -stop, start, stop, last, kind, spelling))
    return sorted(found)


def _phrases(keyed: Phrase, lexicon: Lexicon) -> Iterator[tuple[int, int, Kind, str | None]]:
    """Takes the longest from the right, so "peanut butter" hides "butter"."""
    stop = len(keyed)
    while stop:
        start = stop - 1
        for phrase, kind, spelling in lexicon.endings.get(keyed[start], ()):
            if keyed[max(0, stop - len(phrase)) : stop] == phrase:
                start = stop - len(phrase)
                yield start, stop, kind, spelling
                break
        stop = start


def _is_denied(before: Phrase, after: Phrase, lexicon: Lexicon) -> bool:
    if before and before[-1] in lexicon.denials_before:
        return True
    return bool(after) and after[0] in lexicon.denials_after and after[:2] != ("free", "range")


def _ends_clause(after: Phrase, lexicon: Lexicon) -> bool:
    for word in after:
        if not lexicon.continues(word) or word in lexicon.denials_before:
            break
        if word not in lexicon.plain:
            return False
    return True


def _rank(role: Role, *, last: bool, in_tail: bool) -> int:
    """Lower is likelier to be the head."""
    if role is Role.WARE:
        return 1 if in_tail else 0
    if role is Role.DISH:
        return 4 if in_tail else 2
    if in_tail:
        return TAIL_RANK + (role is not Role.STAPLE)
    if role is Role.STAPLE:
        return 2 if last else 3
    return 5


def _noun(keyed: Phrase, lexicon: Lexicon) -> int | None:
    noun = None
    for position, word in enumerate(keyed):
        if not lexicon.continues(word):
            if noun is not None:
                break
        elif word not in lexicon.plain and len(word) > 2 and word.isalpha():
            if lexicon.head_first:
                return position
            noun = position
    return noun
