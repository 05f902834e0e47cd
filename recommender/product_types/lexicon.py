"""The general grocery word lists in english/.

A list gives kinds of goods, separated by commas, each in its usual number:

    Ketchup/catsup        "catsup" means the same
    Zucchini|Courgettes   so do these, and the catalogue's commoner one is the label
    Milk: skim/nonfat, whole
                          varieties, alone on their line: the first that a name mentions,
                          anywhere, makes the type ("Milk, Organic, Whole")
    Pasta/penne: =Penne   a variety whose name is the whole label
"""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cache
from importlib.resources import files
from typing import Any

from recommender.product_types.tokens import BREAK, keys

Phrase = tuple[str, ...]


class Role(Enum):
    """How a kind behaves in names. Each value is a word list, which explains it."""

    DISH = "dishes"
    WARE = "wares"
    STAPLE = "staples"
    FRESH = "fresh"
    FLAVOUR = "flavours"
    NUTRIENT = "nutrients"


@dataclass(frozen=True, slots=True, eq=False)
class Kind:
    role: Role
    labels: tuple[str, ...]
    # Each variety's label, in which {} is the kind's, with its phrases as keys between spaces.
    varieties: tuple[tuple[str, tuple[str, ...]], ...] = ()


@dataclass(frozen=True, eq=False)
class Lexicon:
    # Under each last word, the phrases that end in it, longest first, with the label they spell.
    endings: Mapping[str, list[tuple[Phrase, Kind, str | None]]] = field(default_factory=dict)
    tails: frozenset[str] = frozenset()
    vague: frozenset[str] = frozenset()
    remakes: frozenset[str] = frozenset()
    plain: frozenset[str] = frozenset()
    denials_before: frozenset[str] = frozenset()
    denials_after: frozenset[str] = frozenset()
    catch_alls: frozenset[str] = frozenset()
    states: Mapping[str, frozenset[str]] = field(default_factory=dict)
    head_first: bool = False

    def continues(self, word: str) -> bool:
        """Whether a clause goes on through this word."""
        return word != BREAK and word not in self.tails


# "Yaourt nature", where English and German put the head last. Named as Snowball names them.
_HEAD_FIRST = {"catalan", "french", "indonesian", "italian", "portuguese", "romanian", "spanish"}
_ROMANCE_TAILS = "a à al alla au aux avec com con d de del di du em en"


@cache
def lexicon_for(language: str) -> Lexicon:
    """Only English has word lists. Elsewhere, all that is known is which end the head is at."""
    if language in _HEAD_FIRST:
        return Lexicon(tails=frozenset(keys(_ROMANCE_TAILS)), head_first=True)
    if language != "english":
        return Lexicon()
    endings: dict[str, list[tuple[Phrase, Kind, str | None]]] = {}
    for role in Role:
        for phrase, kind, label in _entries(role):
            endings.setdefault(phrase[-1], []).append((phrase, kind, label))
    for entries in endings.values():
        entries.sort(key=lambda entry: -len(entry[0]))
    lists = tomllib.loads(_read("words.toml"))
    states = {state: frozenset(keys(signs)) for state, signs in lists.pop("states").items()}
    word_sets: dict[str, Any] = {name: frozenset(keys(text)) for name, text in lists.items()}
    return Lexicon(endings, states=states, **word_sets)


def _entries(role: Role) -> Iterator[tuple[Phrase, Kind, str | None]]:
    for line in _read(f"{role.value}.txt").splitlines():
        if not line or line.startswith("#"):
            continue
        entries, _, varieties = line.partition(": ")
        for entry in entries.split(", "):
            labels, *synonyms = entry.split("/")
            kind = Kind(role, tuple(labels.split("|")), tuple(_varieties(varieties)))
            for text in (*kind.labels, *synonyms):
                for phrase in _spellings(text):
                    yield phrase, kind, text if text in kind.labels else None


def _varieties(text: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    for variety in filter(None, text.split(", ")):
        names = variety.removeprefix("=").split("/")
        label = names[0] if variety.startswith("=") else f"{names[0]} {{}}"
        phrases = (phrase for name in names for phrase in _spellings(name))
        yield label, tuple(f" {' '.join(phrase)} " for phrase in phrases)


def _spellings(text: str) -> list[Phrase]:
    """Two words are often closed up: "Almondmilk", "Lowfat"."""
    phrase = keys(text)
    return [phrase, keys(text.replace(" ", ""))] if len(phrase) == 2 else [phrase]


def _read(name: str) -> str:
    return (files(__package__) / "english" / name).read_text(encoding="utf-8")
