from dataclasses import replace

import numpy as np
import pytest

from navigation.tree import (
    LARDER,
    MAX_DEPTH,
    PAPER,
    CostModel,
    Facets,
    Tree,
    UnknownPathError,
    build_plan,
    expected_cost,
    route_to,
    top_branches,
    url_to_path,
)
from shop.catalogue.listing import Listing

NO_PROMOTIONS = replace(LARDER, max_promoted=0)


def shop(*groups):
    """Each group is a number of products and the fields that they share. Ids are 100 + row."""
    fields = [shared for count, shared in groups for _ in range(count)]
    return Facets().overlay({row: Listing(100 + row, "", **f) for row, f in enumerate(fields)})


def under(*category, **fields):
    return {"category": category, **fields}


def even_tree(facets, settings=NO_PROMOTIONS, plan=None):
    return Tree(facets, np.ones(len(facets)), settings, plan)


def sizes(branches):
    return [(branch.label, branch.size) for branch in branches]


def peas_and_yogurt(demand):
    """Rows 0-5 are peas and 6-11 yogurts. As in the paper, reading and following both cost 1."""
    facets = shop((6, under("Peas")), (6, under("Yogurt")))
    return Tree(facets, np.array(demand, float), replace(PAPER, costs=CostModel(follow=1)))


def test_even_demand_splits_peas_from_yogurt():
    tree = peas_and_yogurt([1] * 12)
    assert sizes(tree.node().branches) == [("Peas", 6), ("Yogurt", 6)]
    assert tree.node().promoted == ()
    # The second branch, then its second product.
    route = route_to(tree, 7)
    assert (route.path, route.cost, route.clicks) == (url_to_path("category:yogurt"), 3 + 3, 2)
    # One list of twelve would cost (2 + 13) / 2 = 7.5.
    assert expected_cost(tree, tree.demand) == pytest.approx((2 + 3) / 2 + (2 + 7) / 2)


def test_a_short_list_beats_a_split():
    # Listed, (2 + 5) / 2 = 3.5. Split, (2 + 3) / 2 twice over = 5.
    facets = shop((2, under("Peas")), (2, under("Yogurt")))
    tree = even_tree(facets, replace(PAPER, costs=CostModel(follow=1)))
    assert tree.node().listing.tolist() == [0, 1, 2, 3]
    assert expected_cost(tree, tree.demand) == pytest.approx(3.5)


def test_a_favourite_yogurt_is_promoted_and_listed_last_in_its_branch():
    tree = peas_and_yogurt([1] * 6 + [29] + [1] * 5)
    root = tree.node()
    assert root.promoted == (6,)
    assert [(b.label, b.likeliest_row) for b in root.branches] == [("Peas", 0), ("Yogurt", 6)]
    assert tree.node(root.branches[1].path).listing.tolist() == [7, 8, 9, 10, 11, 6]
    peas, yogurts = 6 * 3 + (2 + 3 + 4 + 5 + 6 + 7), 5 * 4 + (2 + 3 + 4 + 5 + 6)
    assert expected_cost(tree, tree.demand) == pytest.approx((29 * 2 + peas + yogurts) / 40)


def test_the_top_level_is_categories_except_in_the_paper():
    facets = shop(*[(10, under("Dairy", size=size)) for size in "ABCD"], (1, under("Fruit")))
    assert even_tree(facets).node().split_by == "Category"
    assert even_tree(facets).node(url_to_path("category:dairy")).split_by == "Size"
    assert even_tree(facets, PAPER).node().split_by == "Size"


@pytest.mark.parametrize(
    ("fields", "url", "label", "remainder"),
    [
        ({"brand": "Acme"}, "brand:acme", "Acme", "Brand not stated"),
        ({"labels": ("Vegan",)}, "label:vegan", "Vegan", "Not labelled Vegan"),
        ({"attributes": (("Brand", "Own"),)}, "own.brand:own", "Own", "Brand not stated"),
        (under("Dairy"), "category:dairy", "Dairy", "Everything else"),
    ],
)
def test_products_without_the_attribute_get_a_labelled_branch(fields, url, label, remainder):
    branches = even_tree(shop((20, fields), (19, {}))).node().branches
    assert sizes(branches) == [(label, 20), (remainder, 19)]
    assert branches[0].url == url


def test_a_catch_all_comes_last_however_much_it_is_wanted():
    facets = shop((20, {}), (20, under("Miscellaneous")), (20, under("Tea")))
    demand = np.repeat([3.0, 2, 1], 20)
    ours, papers = (Tree(facets, demand, each).node().branches for each in (LARDER, PAPER))
    assert [branch.label for branch in ours] == ["Tea", "Everything else", "Miscellaneous"]
    assert [branch.label for branch in papers] == ["Everything else", "Miscellaneous", "Tea"]


@pytest.mark.parametrize(
    "fields",
    [lambda *each: {"labels": each}, lambda *each: {"attributes": (("Diet", ", ".join(each)),)}],
    ids=["labels", "own"],
)
def test_a_product_with_two_values_is_in_both_branches_and_taken_from_the_first(fields):
    facets = shop((20, fields("Halal")), (15, fields("Vegan")), (1, fields("Vegan", "Halal")))
    tree = even_tree(facets)
    halal, vegan = tree.node().branches
    assert sizes([halal, vegan]) == [("Halal", 21), ("Vegan", 16)]
    assert route_to(tree, 35).path == halal.path


def test_what_a_thing_is_comes_before_what_it_is_like():
    kinds = [("Tea", "Acme"), ("Tea", "Best"), ("Tea", "Cosy"), ("Coffee", "Acme")]
    tree = even_tree(shop(*[(15, {"type_name": kind, "brand": brand}) for kind, brand in kinds]))
    tea, _ = tree.node().branches
    assert (tea.label, tree.node(tea.path).split_by) == ("Tea", "Brand")


def test_a_type_beside_its_own_varieties_is_called_other():
    tree = even_tree(shop((30, {"type_name": "Yogurt"}), (20, {"type_name": "Greek yogurt"})))
    assert sizes(tree.node().branches) == [("Greek yogurt", 20), ("Other yogurt", 30)]


def test_an_attribute_that_few_products_have_is_not_a_split():
    assert even_tree(shop((2, {"labels": ("Kosher",)}), (40, {}))).node().branches == ()


GOODS = [
    "Apples",
    "Pears",
    "Lemons",
    "Kale",
    "Onions",
    "Carrots",
    "Leeks",
    "Celery",
    "Melons",
    "Milk",
    "Butter",
    "Eggs",
    "Kefir",
    "Brie",
    "Cheese",
    "Cream",
    "Ghee",
    "Bread",
    "Bagels",
    "Buns",
    "Muffins",
    "Scones",
    "Naan",
    "Tea",
    "Coffee",
    "Cola",
    "Juice",
    "Water",
]
DEPARTMENTS = ["Fruit & vegetables", "Dairy & eggs", "Bakery", "Drinks"]


@pytest.mark.parametrize("is_mined", [True, False])
def test_a_shop_without_categories_gets_departments(is_mined):
    listings = [Listing(pk, name, type_name=name * is_mined) for pk, name in enumerate(GOODS * 3)]
    facets = Facets().overlay(dict(enumerate(listings)))
    tree = even_tree(facets)
    assert [branch.label for branch in tree.node().branches] == DEPARTMENTS
    assert [branch.label for branch in tree.node_az().branches] == sorted(DEPARTMENTS)
    assert top_branches(facets, build_plan(facets, tree.demand, NO_PROMOTIONS))[2].emoji == "🍞"


def test_more_than_a_page_of_categories_is_grouped_but_not_in_the_plain_view():
    tree = even_tree(shop(*[(3, under("Grocery", name)) for name in GOODS], (9, under("Garden"))))
    grocery = url_to_path("category:grocery")
    assert [branch.label for branch in tree.node(grocery).branches] == DEPARTMENTS
    assert len(tree.node_az(grocery).branches) == len(GOODS)


def test_the_cart_changes_what_is_promoted_and_nothing_else():
    facets = shop((20, under("Pasta")), (20, under("Sauce")))
    demand, lift = np.array([50.0] + [2] * 19 + [1] * 20), np.ones(40)
    lift[[0, 25]] = 0, 60
    before, after = Tree(facets, demand), Tree(facets, demand, lift=lift)
    assert (before.node().promoted, after.node().promoted) == ((0,), (25,))
    assert after.node().branches == before.node().branches
    sauce = url_to_path("category:sauce")
    assert after.node(sauce).listing.tolist() == before.node(sauce).listing.tolist()


def test_a_split_with_nothing_worth_promoting_still_shows_its_likeliest_products():
    facets = shop((20, under("Pasta")), (20, under("Sauce")))
    lift = np.append(np.ones(39), 0)
    root = Tree(facets, 100.0 + np.arange(40), lift=lift).node()
    assert (root.promoted, root.suggested) == ((), (38, 37, 36, 35, 34, 33, 32, 31))


def test_a_stored_split_by_brand_gives_way_to_new_categories():
    plan = build_plan(shop((20, {"brand": "A"}), (20, {"brand": "B"})), np.ones(40))
    today = shop((20, under("Tea", brand="A")), (20, under("Fruit", brand="B")))
    assert even_tree(today, plan=plan).node().split_by == "Category"


def test_spellings_of_one_value_share_a_branch():
    facets = shop((10, {"brand": "Acme"}), (10, {"brand": "acme"}), (15, {"brand": "Best"}))
    assert sizes(even_tree(facets).node().branches) == [("Acme", 20), ("Best", 15)]


def test_an_only_child_category_is_skipped():
    tree = even_tree(shop((20, under("Food", "Dairy", "Milk")), (20, under("Food", "Dairy"))))
    milk, other = tree.node().branches
    assert milk.url == "category:food/category:dairy/category:milk"
    assert other.url == "category:food/category:dairy/category:_none"
    assert tree.node(url_to_path("category:food")).branches == (milk, other)
    assert [crumb.label for crumb in tree.node(milk.path).breadcrumbs] == ["Food", "Dairy", "Milk"]


def test_categories_below_the_depth_limit_are_listed_together():
    stem = ["Deep"] * MAX_DEPTH
    tree = even_tree(shop((20, under(*stem, "A")), (20, under(*stem, "B"))))
    assert len(tree.node().listing) == 40


def test_a_path_that_this_tree_never_offers_still_works():
    tree = even_tree(shop((2, under("Dairy", brand="Acme")), (1, under("Fruit", brand="Best"))))
    assert tree.node(url_to_path("brand:acme/category:dairy")).listing.tolist() == [0, 1]


@pytest.mark.parametrize(
    "url", ["category:milk", "colour:_none", "brand:gone", "category:fruit/brand:acme"]
)
@pytest.mark.parametrize("view", [Tree.node, Tree.node_az])
def test_a_path_without_products_is_unknown(url, view):
    facets = shop(
        (1, under("Dairy", "Milk", brand="Acme")),
        (1, under("Fruit")),
        (1, {"brand": "Gone", "on_sale": False}),
    )
    with pytest.raises(UnknownPathError):
        view(even_tree(facets), url_to_path(url))


def test_the_plain_view_has_categories_a_to_z_and_products_by_demand():
    facets = shop((1, {}), (2, under("Fruit")), (1, under("Épices")), (1, under("bakery")))
    node = Tree(facets, np.array([1.0, 5, 2, 4, 3])).node_az()
    assert sizes(node.branches) == [
        ("bakery", 1),
        ("Épices", 1),
        ("Fruit", 2),
        ("Everything else", 1),
    ]
    assert node.listing.tolist() == [1, 3, 4, 2, 0]


def test_a_plan_holds_its_order_but_follows_the_catalogue():
    facets = shop((20, under("Dairy")), (20, under("Fruit")), (20, under("Tea")))
    plan = build_plan(facets, np.array([1.0] * 20 + [2] * 20 + [3] * 19 + [500]))
    assert even_tree(facets, plan=plan).node().promoted == (59,)
    edits = {row: Listing(100 + row, "", on_sale=False) for row in [*range(20, 40), 59]}
    today = facets.overlay(edits | {60: Listing(160, "", category=("Bread",))})
    root = even_tree(today, plan=plan).node()
    assert root.promoted == ()
    assert sizes(root.branches) == [("Tea", 19), ("Dairy", 20), ("Bread", 1)]
    assert top_branches(today, plan) == root.branches


def test_a_plan_keeps_the_likeliest_nodes_that_fit():
    facets = shop(*[(20, under(aisle, shelf)) for aisle in "AB" for shelf in "XY"])
    demand = np.repeat([1.0, 2], 40)
    assert list(build_plan(facets, demand)) == ["", "category:b", "category:a"]
    assert list(build_plan(facets, demand, replace(LARDER, plan_nodes=2))) == ["", "category:b"]
    assert list(build_plan(facets, demand, replace(LARDER, plan_bytes=100))) == [""]


def test_without_a_plan_the_sidebar_shows_categories_a_to_z():
    facets = shop((2, under("Tea")), (1, under("Dairy")))
    assert sizes(top_branches(facets, {})) == [("Dairy", 1), ("Tea", 2)]


@pytest.mark.parametrize("facets", [Facets(), Facets().overlay({}), shop((1, {"on_sale": False}))])
def test_an_empty_shop_has_an_empty_root(facets):
    tree = even_tree(facets)
    for node in (tree.node(), tree.node_az()):
        assert (node.size, node.branches, node.listing.tolist()) == (0, (), [])
    assert build_plan(facets, tree.demand) == {}
    assert top_branches(facets, {}) == ()
    with pytest.raises(UnknownPathError):
        route_to(tree, 0)


@pytest.mark.parametrize("demand", [[1.0], [1.0, 0], [1.0, np.nan], [1.0, np.inf]])
def test_demand_must_be_positive_for_every_product(demand):
    with pytest.raises(ValueError, match="Demand"):
        Tree(shop((2, {})), np.array(demand))
