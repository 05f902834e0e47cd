"""What a product holds, and whether it is sensitive: as the grocer states it, or else guessed."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from shop.catalogue.allergens import Allergen
from shop.catalogue.diets import CERTIFIED, FLESH, NONE, RULED_OUT, Diet, Ingredient, Sensitive
from shop.catalogue.guessing import Reading, read_category, read_label, read_product
from shop.catalogue.listing import Facts, Listing

Subjects = frozenset[str]
NOTHING: Subjects = frozenset()
INGREDIENTS: Subjects = frozenset(Ingredient.values)
KINDS = tuple(Sensitive.values)
# What shares a department. A narrower name says which of them it is: "Meat & fish > Salmon".
FAMILIES: tuple[Subjects, ...] = (FLESH, frozenset({Ingredient.DAIRY, Ingredient.EGGS}))
DECLARED_AS: dict[str, str] = {
    Allergen.FISH: Ingredient.FISH,
    Allergen.CRUSTACEANS: Ingredient.SHELLFISH,
    Allergen.MOLLUSCS: Ingredient.SHELLFISH,
    Allergen.MILK: Ingredient.DAIRY,
    Allergen.EGGS: Ingredient.EGGS,
    Allergen.GLUTEN: Ingredient.GLUTEN,
}


@dataclass(frozen=True)
class Nature:
    # Ingredients that the grocer has stated, and further ones that it may hold.
    holds: Subjects
    may_hold: Subjects
    # The certified diets that it is sold as suiting.
    certified: Subjects
    # Its kind, or empty.
    sensitive: str
    # What it contains or may contain.
    allergens: Subjects
    # Those that it seems to contain, where its declaration leaves that open.
    suspected: Subjects

    def breaks(self, diet: Diet) -> bool:
        return not self.holds.isdisjoint(RULED_OUT[diet])

    def may_break(self, diet: Diet) -> bool:
        possible = self.holds | self.may_hold
        uncertified = diet in CERTIFIED and diet not in self.certified
        return bool(possible & RULED_OUT[diet]) or (uncertified and Ingredient.MEAT in possible)


@dataclass(frozen=True)
class _Aisle:
    """What a product inherits from its categories."""

    holds: Subjects
    hints: Subjects
    # What a product's name is not to be taken for here.
    free_of: Subjects
    sensitive: str
    # Nothing is guessed of its ingredients: it is not food, or is stated to hold none.
    exempt: bool


def nature_of(listing: Listing) -> Nature:
    aisle = _aisle(listing.category, listing.category_facts)
    return _nature(read_product(listing.name), aisle, listing.facts, listing.labels)


@lru_cache(maxsize=8192)
def _nature(name: Reading, aisle: _Aisle, facts: Facts, labels: tuple[str, ...]) -> Nature:
    labelled = NOTHING.union(*map(read_label, labels))
    hints = _hints(name, aisle) - labelled
    sensitive = facts.sensitive or aisle.sensitive or _kind(hints, facts)

    holds = _declared(facts.contains) | INGREDIENTS.intersection(facts.holds)
    may_hold = _declared(facts.may_contain) & {Ingredient.GLUTEN}  # traces break no other diet
    if not facts.holds:
        absent = _declared(DECLARED_AS) if facts.allergens_complete else NOTHING
        holds |= aisle.holds - labelled - absent
        if not (aisle.exempt or (name.not_food and not aisle.hints & FLESH)):
            may_hold |= hints & INGREDIENTS - absent - {Ingredient.ALCOHOL}
        if sensitive == Sensitive.ALCOHOL:
            may_hold |= {Ingredient.ALCOHOL}
    suspected = {each for each, source in DECLARED_AS.items() if source in holds | may_hold}
    suspected |= name.allergens - name.free_of - labelled
    return Nature(
        holds,
        may_hold - holds,
        certified=(labelled | name.free_of | aisle.free_of).intersection(CERTIFIED),
        sensitive="" if sensitive == NONE else sensitive,
        allergens=frozenset(facts.contains + facts.may_contain),
        suspected=NOTHING if facts.allergens_complete else frozenset(suspected),
    )


def _hints(name: Reading, aisle: _Aisle) -> Subjects:
    inherited = aisle.hints - name.stands_in_for
    for family in FAMILIES:
        if name.hints & inherited & family:
            inherited -= family
    return (inherited | (name.hints - aisle.free_of)) - name.free_of


def _kind(hints: Subjects, facts: Facts) -> str:
    otherwise = Sensitive.AGE_RESTRICTED.value if facts.age_restricted else ""
    return next((kind for kind in KINDS if kind in hints), otherwise)


def _declared(allergens: Iterable[str]) -> Subjects:
    return frozenset(DECLARED_AS[each] for each in allergens if each in DECLARED_AS)


@lru_cache(maxsize=4096)
def _aisle(names: tuple[str, ...], stated: tuple[Facts, ...]) -> _Aisle:
    """From the department down: each level refines the one above."""
    holds = hints = free_of = NOTHING
    sensitive, exempt = "", False
    for name, facts in zip(map(read_category, names), stated, strict=True):
        for family in FAMILIES:
            if name.hints & family:
                hints -= family
        hints = (hints - name.stands_in_for - name.free_of) | name.hints
        free_of = (free_of - name.hints) | name.free_of
        if (name.flavoured or name.not_food) and Ingredient.ALCOHOL not in hints:
            free_of |= {Ingredient.ALCOHOL}
        exempt |= name.not_food
        if facts.holds:
            holds = INGREDIENTS.intersection(facts.holds)
            hints -= INGREDIENTS - {Ingredient.ALCOHOL}
            exempt = NONE in facts.holds
        sensitive = facts.sensitive or sensitive
    return _Aisle(holds, hints, free_of, sensitive, exempt)
