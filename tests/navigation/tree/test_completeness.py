"""Whatever the catalogue, the household, its cart and the edits since its tree was built."""

from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from navigation.tree import (
    LARDER,
    PAPER,
    CostModel,
    Facets,
    Tree,
    build_plan,
    route_to,
    top_branches,
    url_to_path,
)
from navigation.tree.attributes import facets_of, name_in_paths
from navigation.tree.paths import CATEGORY, REMAINDER
from shop.catalogue.listing import Listing

# Cheap clicks and short pages make small shops grow deep trees.
DEEP = {"costs": CostModel(follow=0.5, page_size=4), "branches_without_headings": 2}


def any_of(*values):
    return st.sampled_from(values)


listings = st.builds(
    Listing,
    id=st.just(0),
    name=any_of("", "Organic milk", "Strawberry banana yogurt", "Sliced smoked ham", "Чай"),
    brand=any_of("", "Acme", "ACME", "Молоко"),
    size=any_of("", "1/2 l", "1 2 l"),
    category=st.lists(any_of("Milk", "Tea", "C/D", "Other"), max_size=3).map(tuple),
    type_name=any_of("", "Yogurt", "Greek yogurt", "Brie", "Green tea", "Other snacks", "Rakes"),
    labels=st.lists(any_of("Vegan", "Organic", "vegan"), max_size=2).map(tuple),
    attributes=any_of((), (("Colour", "Red"),), (("Colour", "Red, Green"),)),
    on_sale=any_of(True, True, True, False),
)


@st.composite
def trees(draw):
    """Today's listings by row, and a tree over them whose plan was built before the edits."""
    method = replace(draw(any_of(LARDER, PAPER)), **DEEP)
    before = dict(enumerate(draw(st.lists(listings, min_size=12, max_size=30))))
    edits = draw(st.dictionaries(st.integers(0, len(before) - 1), listings, max_size=8))
    edits |= dict(enumerate(draw(st.lists(listings, max_size=4)), len(before)))
    before, edits = ({r: replace(x, id=r + 1) for r, x in each.items()} for each in (before, edits))
    rng, facets = np.random.default_rng(draw(st.integers(0, 99))), Facets().overlay(before)
    plan = build_plan(facets, rng.lognormal(size=len(facets)), method)
    facets = facets.overlay(edits)
    lift = rng.choice([0.0, 1, 1, 9], len(facets))
    return before | edits, Tree(facets, rng.lognormal(size=len(facets)), method, plan, lift)


def fits(listing, path):
    """Whether the product's own attributes meet every step."""
    own, level = facets_of(listing), 0
    for attribute, value in path:
        values = [facet.value for facet in own if name_in_paths(facet.attribute) == attribute]
        if attribute == CATEGORY:
            values, level = values[level : level + 1], level + 1
        if value not in (values or [REMAINDER]):
            return False
    return True


def listed_below(catalogue, tree, path=()):
    """The rows in the listings under a node, which is checked on the way."""
    node = tree.node(path)
    rows = set(node.listing.tolist())
    assert len(node.branches) != 1
    for branch in node.branches:
        below = listed_below(catalogue, tree, url_to_path(branch.url))
        assert 0 < len(below) == branch.size < node.size
        assert branch.label.strip()
        rows |= below
    assert rows == {row for row, each in catalogue.items() if each.on_sale and fits(each, path)}
    assert {*node.promoted, *node.suggested} <= rows
    return rows


@settings(max_examples=60)
@given(trees())
def test_each_node_holds_exactly_the_products_on_sale_that_fit_its_path(drawn):
    catalogue, tree = drawn
    on_sale = {row for row, listing in catalogue.items() if listing.on_sale}
    assert listed_below(catalogue, tree) == on_sale
    for branch in top_branches(tree.facets, build_plan(tree.facets, tree.demand)):
        assert branch.size == tree.node(branch.path).size > 0


@settings(max_examples=60)
@given(trees())
def test_every_product_on_sale_has_a_route_by_its_own_attributes(drawn):
    catalogue, tree = drawn
    for row in np.flatnonzero(tree.facets.on_sale).tolist():
        route = route_to(tree, row)
        node = tree.node(route.path)
        assert fits(catalogue[row], route.path)
        assert [*node.promoted, *node.listing][route.steps[-1].position] == row
