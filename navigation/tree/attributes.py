"""The attributes by which a product can be found, and what the shopper reads for each."""

from functools import lru_cache
from typing import NamedTuple

from navigation.tree.paths import CATEGORY, slug
from shop.catalogue.listing import Listing

# Products share most values, and making a slug costs far more than looking one up.
_remembered = lru_cache(maxsize=2**15)


class Facet(NamedTuple):
    """One value of one attribute. The first two fields identify it; the rest are wording."""

    attribute: str
    value: str
    label: str
    title: str
    remainder_label: str


def facets_of(listing: Listing) -> list[Facet]:
    """At most one value an attribute, so that every attribute partitions the products."""
    if not listing.on_sale:
        return []
    facets = [
        *(_category(level, name) for level, name in enumerate(listing.category)),
        _named("Brand", listing.brand),
        _named("Size", listing.size),
        *(_label(label) for label in listing.labels),
        *(_named(name, value, "own.") for name, value in listing.attributes),
    ]
    return list({facet.attribute: facet for facet in facets if facet.label}.values())


def category_level(level: int) -> str:
    """The attribute that holds a level of the hierarchy, departments being level 0."""
    return f"{CATEGORY}/{level}"


def name_in_paths(attribute: str) -> str:
    """Paths call every level `category`, as their order gives the level."""
    return attribute.partition("/")[0]


@_remembered
def _category(level: int, name: str) -> Facet:
    return Facet(category_level(level), slug(name), name.strip(), "Category", "Everything else")


@_remembered
def _named(name: str, value: str, prefix: str = "") -> Facet:
    return Facet(prefix + slug(name), slug(value), value.strip(), name, f"{name} not stated")


@_remembered
def _label(label: str) -> Facet:
    # A product may have many labels, so each is a yes-or-no attribute of its own.
    return Facet(f"label.{slug(label)}", "yes", label.strip(), "Label", f"Not labelled {label}")
