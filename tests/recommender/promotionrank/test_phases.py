"""The first three phases, worked by hand on twenty orders."""

from dataclasses import replace
from math import log, sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.arrays import pack, unpack
from recommender.promotionrank.copurchases import NO_TYPE, CoPurchases
from recommender.promotionrank.expansion import expand_pool, personal, probabilistic
from recommender.promotionrank.pool import create_pool
from recommender.promotionrank.scores import interest, rank_scores
from recommender.promotionrank.settings import Expansion, PromotionRankSettings

PASTA, SAUCE, CHEESE, MILK, CAVIAR, NEW = range(6)
RULES = PromotionRankSettings(expansion=Expansion.RULES, min_orders=2)
PROBABILISTIC = replace(RULES, expansion=Expansion.PROBABILISTIC)


def ints(*values):
    return np.array(values, np.int64)


def fit(baskets):
    orders = [order for order, basket in enumerate(baskets) for _ in basket]
    types = ints(*(each for basket in baskets for each in basket))
    return CoPurchases.fit(ints(*orders), ints(*orders), types, products=types + 1)


# Pasta is in 10 orders, sauce in 6, cheese in 5, milk in 10 and caviar in 1.
HISTORY = fit(
    4 * [[PASTA, SAUCE]]
    + 2 * [[PASTA, SAUCE, CHEESE]]
    + 3 * [[PASTA, MILK]]
    + 1 * [[PASTA, CAVIAR]]
    + 3 * [[CHEESE, MILK]]
    + 4 * [[MILK]]
    + 3 * [[NEW + 1]]
)


def contents(pool):
    rows = zip(pool.types, pool.relevance, strict=True)
    return [(each, pytest.approx(relevance)) for each, relevance in rows]


def expand(cart, settings, history=HISTORY, wanted=(), room=None):
    return expand_pool(create_pool(ints(*cart)), history, np.array(wanted), settings, room)


def expanded(*cart, settings=RULES, **options):
    return contents(expand(cart, settings, **options))[len(cart) :]


def test_a_type_counts_once_an_order():
    fitted = fit([[0, 0, 1], [0, NO_TYPE]])
    assert fitted.with_every_type(ints(0, 1)).tolist() == [[2, 1], [1, 1]]
    assert fitted.frequency(ints(0, 1, 99, NO_TYPE)).tolist() == [2, 1, 0, 0]


@pytest.mark.parametrize("fitted", [HISTORY, CoPurchases.none()])
def test_co_purchases_survive_storage(fitted):
    loaded = CoPurchases.from_arrays(unpack(pack(fitted.to_arrays())))
    assert loaded.orders == fitted.orders
    np.testing.assert_equal(loaded.to_arrays(), fitted.to_arrays())


def test_support_is_a_share_of_orders_with_a_floor():
    assert PromotionRankSettings().support(1_000) == 5
    assert PromotionRankSettings().support(125_000) == 13


def test_equation_4_normalises_an_entrys_top_five():
    types = ints(PASTA, SAUCE, CHEESE, MILK, NO_TYPE, CAVIAR)
    g = np.log([8, 5, 4, 2, 1, 1]) - 1000
    assert contents(create_pool(ints(), [(types, g)])) == [
        (PASTA, 8 / 20),
        (SAUCE, 5 / 20),
        (CHEESE, 4 / 20),
        (MILK, 2 / 20),
    ]


def test_equation_5_keeps_each_types_best_match_and_the_cart_is_certain():
    entries = [
        (ints(PASTA, PASTA, SAUCE), np.log([2, 1, 1])),
        (ints(SAUCE, MILK), np.array([log(3), 0])),
        (ints(), np.zeros(0)),
    ]
    assert contents(create_pool(ints(MILK, MILK, NO_TYPE), entries)) == [
        (PASTA, 2 / 4),
        (SAUCE, 3 / 4),
        (MILK, 1),
    ]


def test_equation_6_takes_the_most_confident_rule():
    # Sauce: 6/10 from pasta beats 2/5 from cheese. Milk: 3/5 from cheese beats 3/10 from pasta.
    # They tie, and milk is in more orders. One order with caviar is too few.
    assert expanded(PASTA, CHEESE) == [(MILK, 3 / 5), (SAUCE, 6 / 10)]


def test_equations_7_and_8_weigh_the_whole_pool():
    sauce = sqrt((6 + 0.05) / (1.05 * 10) * (2 + 0.05) / (1.05 * 5))
    milk = sqrt((3 + 0.05) / (1.05 * 10) * (3 + 0.05) / (1.05 * 5))
    assert expanded(PASTA, CHEESE, settings=PROBABILISTIC) == [
        (SAUCE, sauce),
        (MILK, milk),
        (CAVIAR, sqrt(1.05 / (1.05 * 10) * 0.05 / (1.05 * 5))),
    ]


def test_equation_7_does_not_underflow_in_a_large_pool():
    relevance = probabilistic(np.zeros((500, 1)), np.full((500, 1), 1000.0), alpha=0.05)
    assert relevance == pytest.approx([0.05 / 1050])


def test_expansion_stops_when_the_pool_has_tripled():
    assert expanded(PASTA) == [(SAUCE, 6 / 10), (MILK, 3 / 10)]


@pytest.mark.parametrize(
    "strict", [replace(RULES, min_confidence=0.5), replace(PROBABILISTIC, min_probability=0.5)]
)
def test_expansion_stops_at_the_threshold(strict):
    assert [each for each, _ in expanded(PASTA, settings=strict)] == [SAUCE]


def test_the_experiment_can_ask_for_another_number_of_types():
    assert expanded(PASTA, room=1) == [(SAUCE, 6 / 10)]


def test_personal_relevance_moves_demand_toward_the_carts_partners():
    relevance = personal(np.array([0.2, 0.2, 0.6]), np.array([2.0, 1, 1]), PromotionRankSettings())
    odds = np.array([0.8, 0.2, 0.6]) / 1.6
    assert relevance == pytest.approx(odds / (1 + odds))


def test_personal_expansion_adds_what_is_most_wanted_and_not_in_the_pool():
    wanted = [0.9, 0.1, 0.005, 0.2, 0.3, 0, 0]
    added = expanded(PASTA, settings=PromotionRankSettings(), wanted=wanted, room=5)
    assert added == [(CAVIAR, 0.3), (MILK, 0.2), (SAUCE, 0.1)]


def test_expansion_can_be_switched_off():
    assert expanded(PASTA, settings=replace(RULES, expansion=Expansion.NONE)) == []


def test_equation_9_is_the_highest_supported_lift_with_another_type():
    pasta_and_sauce = (6 / 20) / (10 / 20 * 6 / 20)
    cheese_and_sauce = (2 / 20) / (5 / 20 * 6 / 20)
    # Caviar would have 20 with itself, and 2 with pasta on the strength of one order.
    assert interest(ints(PASTA, SAUCE, CHEESE, CAVIAR), HISTORY, RULES) == pytest.approx(
        [pasta_and_sauce, pasta_and_sauce, cheese_and_sauce, 1]
    )


def test_equation_10_discounts_interest_by_relevance():
    pool = expand([PASTA], RULES)
    assert pool.types.tolist() == [PASTA, SAUCE, MILK]
    # Milk's lift with pasta is 0.6, which is raised to 1.
    assert rank_scores(pool, HISTORY, RULES) == pytest.approx([1 * 2, 6 / 10 * 2, 3 / 10 * 1])


@pytest.mark.parametrize("method", [RULES, PROBABILISTIC])
@pytest.mark.parametrize("unknown", [NEW, 99])
def test_a_type_with_no_history_keeps_its_relevance_and_adds_nothing(method, unknown):
    pool = expand([unknown], method)
    assert contents(pool) == [(unknown, 1)]
    assert rank_scores(pool, HISTORY, method).tolist() == [1]


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    st.lists(st.lists(st.integers(NO_TYPE, 7), max_size=6), max_size=25),
    st.sets(st.integers(0, 9), max_size=4),
    st.sampled_from([RULES, PROBABILISTIC]),
)
def test_an_expanded_pool_has_each_type_once_and_positive_scores(baskets, cart, method):
    history = fit(baskets)
    pool = expand(cart, method, history)

    assert len(set(pool.types)) == len(pool.types) <= 3 * len(cart)
    assert np.all(rank_scores(pool, history, method) > 0)
