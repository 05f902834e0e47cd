"""What everyday words say of a product, by the lists in english/.

A list is separated by commas. In "Decaf/decaffeinated" the first is the label, and both are looked
for. Case, accents and plurals do not matter, and two words may be closed up ("Nonfat").
"""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Generic, NamedTuple, TypeVar

from recommender.product_types.tokens import BREAK, keys
from shop.catalogue.casing import capitalised

Words = tuple[str, ...]
Meaning = TypeVar("Meaning")


class Phrases(Generic[Meaning]):
    def __init__(self, meanings: Iterable[tuple[str, Meaning]]) -> None:
        self._by_last_word: defaultdict[str, list[tuple[Words, Meaning]]] = defaultdict(list)
        for text, meaning in meanings:
            words = keys(text)
            for spelling in {words, keys("".join(text.split())) if len(words) == 2 else words}:
                self._by_last_word[spelling[-1]].append((spelling, meaning))
        for phrases in self._by_last_word.values():
            phrases.sort(key=lambda phrase: -len(phrase[0]))

    def find(self, words: Words) -> Iterator[tuple[int, int, Meaning]]:
        """Start, stop and meaning, from the right. "Peanut butter" hides "peanut"."""
        stop = len(words)
        while stop:
            start = stop - 1
            for phrase, meaning in self._by_last_word.get(words[start], ()):
                if words[max(0, stop - len(phrase)) : stop] == phrase:
                    start = stop - len(phrase)
                    yield start, stop, meaning
                    break
            stop = start


class Claim(NamedTuple):
    attribute: str
    title: str
    label: str


@dataclass(frozen=True)
class Claims:
    """Facets in names: "Organic", "Greek", "Strawberry"."""

    phrases: Phrases[Claim | None]
    denials_before: frozenset[str]
    denials_after: frozenset[str]

    def of(self, name: str, brand: str, type_name: str) -> Iterator[Claim]:
        """Those that the name makes and does not deny, unless they are part of brand or type."""
        words = _without(keys(name), keys(brand))
        for start, stop, claim in self.phrases.find(words):
            after = words[stop : stop + 2]
            denied = not self.denials_before.isdisjoint(words[max(0, start - 1) : start]) or (
                not self.denials_after.isdisjoint(after[:1]) and after != ("free", "range")
            )
            # A label is also a filter, which must find "Gluten free bread" too.
            if claim and not denied:
                said = claim.attribute != "label" and set(words[start:stop]) <= _words(type_name)
                if not said:
                    yield claim


class Heading(NamedTuple):
    label: str
    emoji: str


class Place(NamedTuple):
    department: Heading
    family: Heading


@dataclass(frozen=True)
class Places:
    """Where a shopper would look for a type or category: "Fruit & vegetables", then "Berries"."""

    phrases: Phrases[Place]
    # A state's words, and under each department's label the place that they move its goods to.
    states: Phrases[dict[str, Place]]
    catch_alls: frozenset[str]

    def of(self, name: str) -> Place | None:
        """By the last phrase; in a list of things ("Soap - Liquid & Bar"), by the first thing's."""
        words, place, since = keys(name.replace("/", BREAK)), None, 0
        for start, stop, found in sorted(self.phrases.find(words)):
            if place and not {BREAK, "and"}.isdisjoint(words[since:start]):
                break
            place, since = found, stop
        for _, _, moves in self.states.find(words):
            place = place and moves.get(place.department.label, place)
        return place

    def noun(self, name: str) -> str:
        """The last phrase: "Yogurt" of "Greek yogurt", but all of "Peanut butter"."""
        start, stop, place = next(self.phrases.find(keys(name)), (0, 0, None))
        if stop == len(keys(name)) and place == self.of(name):
            return capitalised(" ".join(name.split()[start - stop :]))
        return name

    def is_catch_all(self, name: str) -> bool:
        return not self.catch_alls.isdisjoint(keys(name)[:1])


@cache
def claims() -> Claims:
    lists = _read("facets.toml")
    meanings: list[tuple[str, Claim | None]] = [(text, None) for text in _items(lists["silent"])]
    for attribute, table in lists["attributes"].items():
        for spellings in (item.split("/") for item in _items(table["values"])):
            claim = Claim(attribute, table["title"], spellings[0])
            meanings += [(text, claim) for text in spellings]
    return Claims(
        Phrases(meanings), _words(lists["denials_before"]), _words(lists["denials_after"])
    )


@cache
def places() -> Places:
    lists = _read("departments.toml")
    families = {
        Place(_heading(department), _heading(family)): _items(phrases)
        for department, table in lists["departments"].items()
        for family, phrases in table.items()
    }
    by_label = {place.family.label: place for place in families}
    states: defaultdict[str, dict[str, Place]] = defaultdict(dict)
    for state in lists["states"]:
        for text in _items(state["words"]):
            states[text] |= dict.fromkeys(state["out_of"], by_label[state["into"]])
    return Places(
        Phrases((text, place) for place, phrases in families.items() for text in phrases),
        Phrases(states.items()),
        _words(lists["catch_alls"]),
    )


def guess_emoji(name: str) -> str:
    """For a product or a category; empty if the word lists do not know it."""
    place = places().of(name)
    return place.family.emoji if place else ""


def _without(words: Words, phrase: Words) -> Words:
    for start in range(len(words) if phrase else 0):
        if words[start : start + len(phrase)] == phrase:
            return words[:start] + words[start + len(phrase) :]
    return words


def _words(text: str) -> frozenset[str]:
    return frozenset(keys(text))


def _heading(text: str) -> Heading:
    emoji, _, label = text.partition(" ")
    return Heading(label, emoji)


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "english" / name).read_text(encoding="utf-8"))
