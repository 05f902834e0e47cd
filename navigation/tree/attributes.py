"""The attributes by which a product can be found, and what the shopper reads for each."""

import re
from functools import lru_cache
from typing import NamedTuple

from navigation.tree.paths import CATEGORY, REMAINDER, slug
from navigation.tree.wording import claims, places
from recommender.product_types import head_of
from shop.catalogue.casing import in_sentence
from shop.catalogue.listing import Listing

# These say what a product is, as in "Dairy & eggs", "Yogurt & kefir", "Yogurt", "Greek yogurt".
# All other attributes say what it is like.
DEPARTMENT, FAMILY, NOUN, TYPE = "department", "family", "kind", "type"
KINDS = (CATEGORY, DEPARTMENT, FAMILY, NOUN, TYPE)

EVERYTHING_ELSE, NONE_OF_THESE = "Everything else", "None of these"
_BETWEEN_VALUES = re.compile(r"[;|]|,\s")

# Products share most values, and making a slug costs far more than looking one up.
_remembered = lru_cache(maxsize=2**15)


class Facet(NamedTuple):
    """One value of one attribute. The first two fields identify it; the rest are wording."""

    attribute: str
    value: str
    label: str
    title: str
    remainder_label: str
    emoji: str = ""
    # Whether it can only be chosen by ruling out its siblings, as "Other snacks" can.
    is_catch_all: bool = False


def facets_of(listing: Listing) -> list[Facet]:
    """A product has one value at most of each kind, and any number of the other attributes."""
    if not listing.on_sale:
        return []
    # Until types are mined, the name has to say where a product without a category belongs.
    is_bare = not (listing.category or listing.type_name)
    said = claims().of(listing.name, listing.brand, listing.type_name)
    facets = [
        *_kinds(listing.category, listing.type_name),
        *(_headings(head_of(listing.name, listing.brand)) if is_bare else ()),
        _stated("Brand", listing.brand),
        _stated("Size", listing.size),
        *(_claimed(*claim) for claim in said),
        *(_claimed("label", "Label", label) for label in listing.labels),
        *(
            _stated(name, value, "own.")
            for name, values in listing.attributes
            for value in _BETWEEN_VALUES.split(values)
        ),
    ]
    return list({facet[:2]: facet for facet in facets if facet.label}.values())


def among_siblings(facets: list[Facet]) -> list[Facet]:
    """One split's facets, worded so that none seems to hold what a sibling has."""
    if facets[0].attribute == "label" and len(facets) == 2 and facets[1].value == REMAINDER:
        return [facets[0], facets[1]._replace(label=f"Not labelled {facets[0].label}")]
    if facets[0].attribute != TYPE:
        return facets
    # Beside "Greek yogurt", the type "Yogurt" is the other yogurt.
    nouns = {noun for facet in facets if (noun := _noun(facet.label)) != facet.label}
    return [
        facet._replace(label=f"Other {in_sentence(facet.label)}", is_catch_all=True)
        if facet.label in nouns
        else facet
        for facet in facets
    ]


def category_level(level: int) -> str:
    """The attribute that holds a level of the hierarchy, departments being level 0."""
    return f"{CATEGORY}/{level}"


def name_in_paths(attribute: str) -> str:
    """Paths call every level `category`, as their order gives the level."""
    return attribute.partition("/")[0]


@_remembered
def _kinds(category: tuple[str, ...], type_name: str) -> tuple[Facet, ...]:
    facets = [_kind(category_level(level), "Category", name) for level, name in enumerate(category)]
    facets.append(_kind(TYPE, "Type", type_name))
    if not places().is_catch_all(type_name):
        facets += [_kind(NOUN, "Type", _noun(type_name)), *_headings(type_name)[1:]]
    # The grocer's aisle knows better than the type that "Peas" in it are frozen.
    facets += next(filter(None, map(_headings, [*category[1:], type_name])), ())[:1]
    return tuple(facets)


@_remembered
def _headings(name: str) -> tuple[Facet, ...]:
    """Its department and family, if the word lists know it."""
    if (place := places().of(name)) is None:
        return ()
    return _kind(DEPARTMENT, "Department", *place.department), _kind(FAMILY, "Type", *place.family)


@_remembered
def _kind(attribute: str, title: str, name: str, emoji: str = "") -> Facet:
    if not emoji and (place := places().of(name)):
        emoji = place.family.emoji
    is_catch_all = places().is_catch_all(name)
    return Facet(attribute, slug(name), name.strip(), title, EVERYTHING_ELSE, emoji, is_catch_all)


@_remembered
def _noun(type_name: str) -> str:
    return type_name if places().is_catch_all(type_name) else places().noun(type_name)


@_remembered
def _stated(name: str, value: str, prefix: str = "") -> Facet:
    return Facet(prefix + slug(name), slug(value), value.strip(), name, f"{name} not stated")


@_remembered
def _claimed(attribute: str, title: str, label: str) -> Facet:
    return Facet(attribute, slug(label), label.strip(), title, NONE_OF_THESE)
