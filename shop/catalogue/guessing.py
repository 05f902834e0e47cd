"""What the English words in a name hint at. A hint excludes or warns, and never claims."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain, product

from shop.catalogue.diets import Ingredient

Phrase = tuple[str, ...]
_WORD = re.compile(r"[^\W\d_]+")
_CONJUNCTION = re.compile(r"[,&/]|\band\b")
_IN_MANY_FOODS = {Ingredient.DAIRY, Ingredient.EGGS, Ingredient.GLUTEN}
_ACCENT_OR_APOSTROPHE = re.compile("[\u0300-\u036f'\u2019]")


@dataclass(frozen=True)
class Reading:
    """Subjects are ingredients, sensitive kinds, allergens and the certified diets."""

    hints: frozenset[str]
    allergens: frozenset[str]
    stands_in_for: frozenset[str]
    free_of: frozenset[str]
    not_food: bool
    # It names a food, so that a drink's name near it is only a flavour.
    flavoured: bool


def read_product(name: str) -> Reading:
    return _reading(tuple(_phrases(name)), is_category=False)


def read_category(name: str) -> Reading:
    reading = _reading(tuple(_phrases(name)), is_category=True)
    parts = [part for part in _CONJUNCTION.split(name.lower()) if part.strip()]
    if all(read_product(part).hints for part in parts):
        return reading
    # "Pasta & rice" says little of any one product. Of meat, even a little is heeded.
    return replace(reading, hints=reading.hints - _IN_MANY_FOODS)


@lru_cache(maxsize=1024)
def read_label(label: str) -> frozenset[str]:
    """What it declares the product free of. "Not suitable for vegans" declares nothing."""
    lexicon = _lexicon()
    words = tuple(word for word in _words(label) if "label_filler" not in lexicon.get((word,), ()))
    return frozenset(lexicon.get(words, {}).get("free_of", ()))


@lru_cache(maxsize=8192)
def _reading(phrases: tuple[Phrase, ...], *, is_category: bool) -> Reading:
    hints: set[str] = set()
    stands_in_for: set[str] = set()
    frees: list[set[str]] = []
    seen: set[str] = set()
    for roles in map(_lexicon().__getitem__, phrases):
        if "flavoured" in roles and "asides" not in seen:
            hints.discard(Ingredient.ALCOHOL)
        hints |= roles.get("hints", set()) - ({Ingredient.ALCOHOL} if "asides" in seen else set())
        if not is_category:
            hints.update(roles.get("hints_in_products", ()))
        stands_in_for.update(roles.get("stands_in_for", ()))
        if "free_of" in roles:
            frees.append(roles["free_of"])
        seen.update(roles)
    free_of = set().union(*frees)
    if is_category:
        # It lists what it holds: "Vegan & vegetarian" has cheese, "Meat & meat free" has meat.
        free_of = free_of.intersection(*frees) - hints
    named = (_lexicon().get((word,), {}).get("allergens", ()) for word in chain(*phrases))
    return Reading(
        frozenset(hints),
        frozenset(chain(*named)),
        frozenset(stands_in_for),
        frozenset(free_of),
        not_food="not_food" in seen,
        flavoured="flavoured" in seen,
    )


def _phrases(text: str) -> Iterator[Phrase]:
    """The known phrases in it, from the left, each as long as it can be."""
    words, lexicon, longest = _words(text), _lexicon(), _longest()
    end = 0
    for start, word in enumerate(words):
        if start >= end and word in longest:
            for stop in range(min(start + longest[word], len(words)), start, -1):
                if words[start:stop] in lexicon:
                    yield words[start:stop]
                    end = stop
                    break


def _words(text: str) -> Phrase:
    plain = _ACCENT_OR_APOSTROPHE.sub("", unicodedata.normalize("NFD", text.lower()))
    return tuple([word for word in _WORD.findall(plain) if word != "and"])


@cache
def _lexicon() -> dict[Phrase, dict[str, set[str]]]:
    """Each phrase's roles, with the subjects that it has in each."""
    tables = tomllib.loads((files(__package__) / "english/words.toml").read_text("utf-8"))
    entries = [(role, "", text) for role, text in tables.pop("other").items()]
    entries += [(role, key, text) for role, table in tables.items() for key, text in table.items()]
    lexicon: defaultdict[Phrase, dict[str, set[str]]] = defaultdict(dict)
    for role, subjects, text in entries:
        for phrase in _spellings(text.split(",")):
            lexicon[phrase].setdefault(role, set()).update(subjects.split())
    return dict(lexicon)


@cache
def _longest() -> dict[str, int]:
    """The most words of any phrase that begins with each word."""
    return {phrase[0]: len(phrase) for phrase in sorted(_lexicon(), key=len)}


def _spellings(patterns: Iterable[str]) -> Iterator[Phrase]:
    for pattern in patterns:
        for parts in product(*(part.split("|") for part in re.split(r"[()]", pattern))):
            *first, last = _words(" ".join(parts))
            yield (*first, last)
            yield (*first, _plural(last))


def _plural(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return f"{word}es" if word.endswith(("s", "x", "ch", "sh", "ato")) else f"{word}s"
