"""The general word lists in english/, and a shop's own synonyms, as stems."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cache, cached_property
from importlib.resources import files
from typing import NamedTuple

from recommender.product_types.lexicon import Lexicon, lexicon_for
from recommender.product_types.tokens import key, keys
from recommender.retrieval.settings import RetrievalSettings
from recommender.retrieval.text import stem, stems, words


class Relation(Enum):
    """Each value is a word list, which explains it."""

    SYNONYM = "synonyms"
    STAND_IN = "stand-ins"
    MEMBER = "families"


class Rule(NamedTuple):
    typed: str
    finds: str
    relation: Relation = Relation.SYNONYM


@dataclass(frozen=True, eq=False)
class Wording:
    language: str
    lexicon: Lexicon = field(default_factory=Lexicon)
    rules: tuple[Rule, ...] = ()
    # As `product_types` keys; words.toml explains them.
    fillers: frozenset[str] = frozenset()
    preferences: frozenset[str] = frozenset()
    specialities: frozenset[str] = frozenset()

    @cached_property
    def rules_by_stems(self) -> Mapping[tuple[str, ...], list[Rule]]:
        by_stems: dict[tuple[str, ...], list[Rule]] = {}
        for rule in self.rules:
            for spelling in _spellings(rule.typed):
                by_stems.setdefault(stems(spelling, self.language), []).append(rule)
        return by_stems

    @cached_property
    def goods(self) -> frozenset[str]:
        """Words for groceries. They are spelled right, whether or not this shop sells them."""
        kinds = {kind for entries in self.lexicon.endings.values() for _, kind, _ in entries}
        phrases = [label for kind in kinds for label in kind.labels]
        phrases += [rule.typed for rule in self.rules]
        return frozenset(words(" ".join(each for phrase in phrases for each in _spellings(phrase))))

    @cached_property
    def forms(self) -> Mapping[str, str]:
        """Frozen, canned and their like, by stem."""
        return {stem(form.lower(), self.language): form for form in self.lexicon.states}

    def is_goods(self, word: str) -> bool:
        """In either number."""
        return key(word) in self._goods_keys

    def is_minor(self, word: str) -> bool:
        return key(word) in self.fillers or key(word) in self.preferences

    def knows(self, word: str) -> bool:
        return self.is_goods(word) or self.is_minor(word) or key(word) in self.specialities

    @cached_property
    def _goods_keys(self) -> frozenset[str]:
        return frozenset(map(key, self.goods)).union(self.lexicon.endings)


def _spellings(phrase: str) -> list[str]:
    """Two words are often closed up: "icecream"."""
    parts = words(phrase)
    return [phrase, "".join(parts)] if len(parts) == 2 else [phrase]


def synonym_rules(typed: Iterable[str], finds: Iterable[str], relation: Relation) -> Iterator[Rule]:
    finds = list(finds)
    for one in typed:
        for other in finds:
            if words(one) and words(other) and (one != other or relation is Relation.MEMBER):
                yield Rule(one.strip(), other.strip(), relation)


def general_wording(settings: RetrievalSettings) -> Wording:
    if not settings.understands:
        return Wording(settings.language)
    return _general_wording(settings.language)


@cache
def _general_wording(language: str) -> Wording:
    if language != "english":
        return Wording(language, lexicon_for(language))
    rules: list[Rule] = []
    for relation in Relation:
        for line in _read(f"{relation.value}.txt").splitlines():
            if not line.startswith("#"):
                typed, _, finds = line.partition(": ")
                rules += synonym_rules(typed.split(", "), (finds or typed).split(", "), relation)
    lists = {
        name: frozenset(keys(text)) for name, text in tomllib.loads(_read("words.toml")).items()
    }
    return Wording(language, lexicon_for(language), tuple(rules), **lists)


def _read(name: str) -> str:
    return (files(__package__) / "english" / name).read_text(encoding="utf-8")
