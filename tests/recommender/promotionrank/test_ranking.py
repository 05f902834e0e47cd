"""Ranking, the five and their reasons, in a shop with two products of each type."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.promotionrank.copurchases import CoPurchases
from recommender.promotionrank.five import choose_five
from recommender.promotionrank.inputs import Assortment, Pairs, Shopper
from recommender.promotionrank.ranking import rank
from recommender.promotionrank.reasons import Ground, Reason, reason_for
from recommender.promotionrank.settings import DEFAULTS, PAPER, Expansion
from shop.catalogue.listing import Listing

AISLES = {
    "pantry": ["pasta", "sauce", "pesto", "rice"],
    "pets": ["cat food", "litter", "treats"],
    "fresh": ["milk", "bread", "eggs", "apples", "butter"],
    "drinks": ["coffee", "tea"],
}
TYPES = {kind: pk for pk, kind in enumerate((k for each in AISLES.values() for k in each), 1)}
SHELVES = [(aisle, kind) for aisle, kinds in AISLES.items() for kind in kinds]
LISTINGS = [
    Listing(2 * place + copy + 1, f"{prefix}{kind}", category=(aisle, kind), type_id=TYPES[kind])
    for place, (aisle, kind) in enumerate(SHELVES)
    for copy, prefix in enumerate(["", "other "])
] + [Listing(100, "untyped")]
NAMES = [listing.name for listing in LISTINGS]
STAPLES = AISLES["fresh"]
ORDERS = (
    10 * [["pasta", "sauce", "pesto"]] + 10 * [["cat food", "litter", "treats"]] + 30 * [STAPLES]
)


def rows(*names):
    return np.array([NAMES.index(name) for name in names], np.int64)


def assortment(orders):
    lines = rows(*(name for order in orders for name in order))
    order_ids = np.repeat(np.arange(len(orders)), [len(order) for order in orders])
    history = CoPurchases.fit(
        order_ids,
        order_ids,
        np.array([LISTINGS[row].type_id for row in lines], np.int64),
        lines + 1,
    )
    popularity = (np.bincount(lines, minlength=len(NAMES)) + 1) / (len(orders) + 50)
    return Assortment.of(LISTINGS, popularity, history)


SHOP, NEW_SHOP = assortment(ORDERS), assortment([])


def ranked(offers=NAMES, *, cart=(), buys=(), listed=(), depths=None, shop=SHOP, method=DEFAULTS):
    """Each offer is a product's name, or a list of the names that one promotion covers."""
    covered = [[each] if isinstance(each, str) else each for each in offers]
    names = [name for each in covered for name in each]
    promotions = np.repeat(np.arange(len(covered)), [len(each) for each in covered])
    saved = np.array([(depths or {}).get(name, 0.1) for name in names])
    chances = shop.popularity / (10 if buys else 1)
    chances[rows(*buys)] = 0.6
    entries = [
        (np.array([TYPES[kind] for kind in each]), -np.arange(len(each), dtype=float))
        for each in listed
    ]
    shopper = Shopper(chances, rows(*buys), rows(*cart), entries)
    return rank(shop, Pairs.of(shop, promotions, rows(*names), saved), shopper, method)


def all_open(ranking):
    return np.ones(len(ranking.scores), bool)


def names(ranking, pairs):
    return [NAMES[row] for row in ranking.pairs.rows[pairs]]


def order(*offers, **options):
    ranking = ranked(*offers, **options)
    return names(ranking, ranking.best_first(all_open(ranking)))


def five(*offers, taken=(), **options):
    ranking = ranked(*offers, **options)
    return names(ranking, choose_five(ranking, all_open(ranking), taken))


def test_as_published_a_score_is_equation_10_and_the_rest_go_by_frequency():
    ranking = ranked(["tea", "milk", "sauce"], cart=["pasta"], buys=["tea"], method=PAPER)
    best = ranking.best_first(all_open(ranking))
    assert names(ranking, best) == ["sauce", "milk", "tea"]
    # Sauce always comes with pasta, and is in one order of five.
    assert ranking.scores[best] == pytest.approx([1 * 5, 0, 0])


def test_as_published_the_five_are_simply_the_best():
    assert five(cart=["pasta"], method=PAPER) == order(cart=["pasta"], method=PAPER)[:5]


def test_without_expansion_only_the_carts_own_types_rise():
    method = replace(PAPER, expansion=Expansion.NONE)
    offers = ["sauce", "milk", "other pasta"]
    assert order(offers, cart=["pasta"], method=method) == ["other pasta", "milk", "sauce"]


def test_the_household_the_cart_and_the_saving_each_raise_an_offer():
    offers = ["sauce", "litter"]
    assert order(offers)[0] == "sauce"
    assert order(offers, buys=["litter"])[0] == "litter"
    assert order(offers, cart=["cat food"])[0] == "litter"
    assert order(offers, depths={"litter": 0.3})[0] == "litter"


def test_the_list_outranks_habit_until_the_cart_has_it():
    options = {"buys": ["milk"], "listed": [["coffee"]]}
    assert order(["milk", "coffee"], **options) == ["coffee", "milk"]
    assert order(["milk", "coffee"], cart=["other coffee"], **options) == ["milk", "coffee"]


def test_a_promotion_shows_its_best_product_that_is_open_and_not_in_the_cart():
    ranking = ranked([["milk", "tea", "coffee"]], buys=["milk", "tea"], cart=["milk"])
    assert names(ranking, ranking.best_first(all_open(ranking))) == ["tea"]
    assert names(ranking, ranking.best_first(~ranking.among(rows("tea")))) == ["coffee"]


def test_the_five_are_of_five_types_while_there_are_so_many():
    buys = ["milk", "other milk", "tea", "other tea"]
    assert len({name.removeprefix("other ") for name in five(buys=buys)}) == 5
    assert sorted(five(buys, buys=buys)) == sorted(buys)


def test_a_stranger_may_see_two_brands_of_one_type_and_no_more():
    shown = five(
        shop=assortment(ORDERS + 50 * [["tea"], ["other tea"], ["coffee"], ["other coffee"]])
    )
    assert len({name.removeprefix("other ") for name in shown}) == 4


def test_one_of_the_five_is_new_to_a_household_with_many_habits():
    buys = [*STAPLES, "tea"]
    assert len(set(five(buys=buys)) - set(buys)) == 1


@pytest.mark.parametrize("shop", [SHOP, NEW_SHOP])
def test_contrasting_carts_change_two_of_the_five_despite_five_habits(shop):
    cook, cat = (five(cart=[name], buys=STAPLES, shop=shop) for name in ("pasta", "cat food"))
    assert len(set(cook) - set(cat)) >= 2


def test_with_no_history_the_carts_type_comes_first_then_its_aisle_and_deep_savings():
    offers = ["milk", "tea", "rice", "other pasta"]
    found = order(offers, cart=["pasta"], depths={"tea": 0.15}, shop=NEW_SHOP)
    assert found == ["other pasta", "rice", "tea", "milk"]


def test_a_place_that_is_taken_keeps_out_its_promotion_and_type():
    shown = five(buys=STAPLES, taken=[(NAMES.index("bread"), NAMES.index("milk"))])
    assert len(shown) == 4
    assert not {"bread", "milk", "other milk"} & set(shown)


@pytest.mark.parametrize(
    ("offer", "options", "reason"),
    [
        ("tea", {"listed": [["coffee", "tea"], ["tea"]]}, Reason(Ground.ON_LIST, 1)),
        ("tea", {"listed": [["coffee", "tea"]]}, Reason(Ground.MATCHES_LIST, 0)),
        ("other tea", {"cart": ["tea"]}, Reason(Ground.IN_CART, TYPES["tea"])),
        ("sauce", {"cart": ["tea", "pasta"]}, Reason(Ground.WITH_TYPE, TYPES["pasta"])),
        ("sauce", {"listed": [["pasta"]]}, Reason(Ground.WITH_TYPE, TYPES["pasta"])),
        ("tea", {"buys": ["tea"]}, Reason(Ground.BOUGHT)),
        ("rice", {"cart": ["pasta"]}, Reason(Ground.SAME_AISLE, TYPES["pasta"])),
        ("other tea", {"buys": ["tea"]}, Reason(Ground.BOUGHT_TYPE, TYPES["tea"])),
        ("tea", {"shop": assortment(ORDERS + 40 * [["tea"]])}, Reason(Ground.POPULAR)),
        ("tea", {}, Reason(Ground.ON_OFFER)),
        ("milk", {"shop": NEW_SHOP}, Reason(Ground.ON_OFFER)),
        ("untyped", {"cart": ["tea"]}, Reason(Ground.ON_OFFER)),
    ],
)
def test_a_reason_is_the_most_particular_true_thing(offer, options, reason):
    assert reason_for(ranked([offer], **options), 0) == reason


def test_a_product_without_a_type_can_be_often_bought_with_another():
    lines = np.tile([1, 100, 2, 3], 20)
    history = CoPurchases.fit(np.arange(80) // 8, np.arange(80) // 2, np.full(80, -1), lines)
    ranking = ranked(["untyped"], cart=["pasta"], shop=replace(SHOP, co_purchases=history))
    assert reason_for(ranking, 0) == Reason(Ground.WITH_PRODUCT, 1)


def test_a_list_may_name_a_type_that_has_gone():
    pairs = Pairs.of(SHOP, np.array([1]), rows("tea"), np.array([0.1]))
    shopper = Shopper(SHOP.popularity, rows(), rows(), [(np.array([999]), np.zeros(1))])
    assert reason_for(rank(SHOP, pairs, shopper), 0) == Reason(Ground.ON_OFFER)


some = st.lists(st.sampled_from(NAMES), max_size=4, unique=True)


@settings(max_examples=120)
@given(st.lists(some, max_size=9), some, some, st.sampled_from(Expansion), st.booleans())
def test_any_ranking_equals_sorting_every_pair_and_the_five_never_repeat(
    offers, cart, buys, expansion, is_new
):
    method, shop = replace(DEFAULTS, expansion=expansion), NEW_SHOP if is_new else SHOP
    ranking = ranked(offers, cart=cart, buys=buys, method=method, shop=shop)
    pairs, best = ranking.pairs, {}
    for pair in np.argsort(-ranking.scores, kind="stable"):
        if NAMES[pairs.rows[pair]] not in cart:
            best.setdefault(pairs.promotions[pair], pair)
    assert ranking.best_first(all_open(ranking)).tolist() == list(best.values())

    chosen = choose_five(ranking, all_open(ranking))
    assert len({*pairs.rows[chosen]}) == len({*pairs.promotions[chosen]}) == len(chosen) <= 5
    assert bool(chosen) == bool(best)
    assert not set(names(ranking, chosen)) & set(cart)
