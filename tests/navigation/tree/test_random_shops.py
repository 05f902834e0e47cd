from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest

from navigation.tree import (
    LARDER,
    PAPER,
    CostModel,
    Facets,
    Tree,
    build_plan,
    expected_cost,
    route_to,
)
from navigation.tree.coherence import offered_splits
from navigation.tree.greedy import greedy_step
from navigation.tree.selection import whole_shop
from shop.catalogue.listing import Listing

# Cheap clicks and short pages make small shops grow deep trees.
COSTS = CostModel(follow=0.5, page_size=4)

pytestmark = [
    pytest.mark.parametrize("seed", range(12)),
    pytest.mark.parametrize(
        "method",
        [replace(base, costs=COSTS, max_promoted=4) for base in (LARDER, PAPER)],
        ids=["larder", "paper"],
    ),
]


def random_listings(rng, rows):
    def pick(*values):
        return values[rng.integers(len(values))]

    return {
        int(row): Listing(
            id=10 * int(row) + 1,
            name="",
            brand=pick("", "Acme", "Best", "Молоко"),
            size=pick("", "1/2 l", "1 2 l"),
            category=tuple(pick("A", "B", "C/D") for _ in range(pick(0, 1, 2, 2, 3))),
            labels=pick((), ("Vegan",), ("Organic",)),
            attributes=pick((), (("Colour", "Red"),), (("Colour", "Green"),)),
            on_sale=rng.random() < 0.9,
        )
        for row in rows
    }


def random_demand(rng, size):
    """Skewed, with many ties."""
    return np.ceil(rng.lognormal(0, 1.5, size))


def edited_shop(rng):
    """A shop, edits and additions to it, and demand for the result."""
    size = rng.integers(1, 80)
    listings = random_listings(rng, range(size))
    edits = random_listings(rng, [*rng.choice(size, size // 2), *range(size, size + 5)])
    edits[0] = replace(listings[0], category=("New",), brand="ACME")
    return listings, edits, random_demand(rng, size + 5)


def walk(tree, path=()):
    """Every node, with everything that it shows."""
    node = tree.node(path)
    yield path, node.breadcrumbs, node.split_by, node.promoted, node.branches, node.listing.tolist()
    for branch in node.branches:
        yield from walk(tree, branch.path)


def test_an_overlay_gives_the_same_tree_as_a_rebuild(method, seed):
    listings, edits, demand = edited_shop(np.random.default_rng(seed))
    overlaid, rebuilt = (
        Facets().overlay(listings).overlay(edits),
        Facets().overlay(listings | edits),
    )
    assert list(walk(Tree(overlaid, demand, method))) == list(walk(Tree(rebuilt, demand, method)))


def test_a_fresh_plan_changes_nothing(method, seed):
    rng = np.random.default_rng(seed)
    facets, demand = Facets().overlay(random_listings(rng, range(70))), random_demand(rng, 70)
    plan, tree = build_plan(facets, demand, method), Tree(facets, demand, method)
    assert list(walk(Tree(facets, demand, method, plan))) == list(walk(tree))


def test_expected_cost_is_the_mean_walk_and_never_beats_the_bound(method, seed):
    rng = np.random.default_rng(seed)
    facets, demand = Facets().overlay(random_listings(rng, range(60))), random_demand(rng, 60)
    tree, rows = Tree(facets, demand, method), np.flatnonzero(facets.on_sale)
    walked = np.average([route_to(tree, row).cost for row in rows], weights=demand[rows])
    assert expected_cost(tree, demand) == pytest.approx(walked)
    assert walked >= COSTS.bound(demand[rows])


def cost_of_options(shares):
    return sum(share * (k + 1 + 0.5 * (k // 4 + 1)) for k, share in enumerate(shares))


def cost_of_child(shares, child_cost):
    if child_cost == "flat":
        return cost_of_options(shares)
    return sum(shares) * max(COSTS.bound(np.array(shares)), 1 + 0.5)


def brute_force_costs(products, method):
    """The cost of every page that splits these (share, listing) pairs, likeliest first."""
    attributes = [
        lambda listing: listing.category[:1],
        lambda listing: listing.brand,
        lambda listing: listing.size,
        lambda listing: listing.attributes,
        lambda listing: listing.labels,
    ]
    for value_of in attributes[:1] if method.coherent else attributes:
        for count in range(method.max_promoted + 1):
            children = defaultdict(list)
            for share, listing in products[count:]:
                children[value_of(listing)].append(share)
            below = sum(cost_of_child(child, method.child_cost) for child in children.values())
            last = children.pop((), []) if method.coherent else []
            branches = {value_of(listing) for _, listing in products} - {()}
            options = [share for share, _ in products[:count]]
            options += sorted(map(sum, children.values()), reverse=True)
            options += [0] * (len(branches) - len(children)) + [sum(last)]
            yield cost_of_options(options) + below


def test_the_greedy_step_agrees_with_brute_force(method, seed):
    rng = np.random.default_rng(seed)
    listings = random_listings(rng, range(10 + 2 * seed))
    root = whole_shop(Facets().overlay(listings))
    demand = random_demand(rng, len(root.rows))
    products = [(demand[i] / demand.sum(), listings[root.rows[i]]) for i in np.argsort(-demand)]
    listed = cost_of_options(share for share, _ in products)
    choice = greedy_step(offered_splits(root, method), demand, method)
    cost = choice.expected_cost if choice else listed
    assert cost == pytest.approx(min(listed, *brute_force_costs(products, method)))
