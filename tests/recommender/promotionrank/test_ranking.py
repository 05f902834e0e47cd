import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.promotionrank.copurchases import NO_TYPE, CoPurchases
from recommender.promotionrank.pool import Pool, create_pool
from recommender.promotionrank.ranking import Offer, Pairs, Reason, rank_promotions
from recommender.promotionrank.scores import rank_scores

PASTA, SAUCE, MILK, SOAP = range(4)
FREQUENCY = {PASTA: 1, SAUCE: 1, MILK: 3, SOAP: 1}
HISTORY = CoPurchases.fit(np.arange(6), np.repeat(list(FREQUENCY), list(FREQUENCY.values())))
POOL = Pool(np.array([PASTA, SAUCE]), np.array([1, 0.6]), sources=np.array([PASTA, PASTA]))
SCORES = {PASTA: 2.0, SAUCE: 1.5}


def pairs_of(rows):
    """Each row is (promotion, product, type, purchases)."""
    return Pairs(*np.array(rows, np.int64).reshape(-1, 4).T)


def rank(*rows, **options):
    scores = np.array(list(SCORES.values()))
    return rank_promotions(pairs_of(rows), POOL, scores, HISTORY, **options)


def shown(offers):
    return [(offer.promotion, offer.product) for offer in offers]


def test_promotions_follow_their_types_scores_and_say_why():
    assert rank((1, 10, MILK, 99), (2, 20, SAUCE, 0), (3, 30, PASTA, 0)) == [
        Offer(3, 30, 2.0, 2.0, Reason.IN_POOL, PASTA),
        Offer(2, 20, 1.5, 1.5, Reason.EXPANDED, PASTA),
        Offer(1, 10, 0.0, 0.0, Reason.OUTSIDE, None),
    ]


def test_a_promotion_is_shown_once_with_its_best_product():
    offers = rank((1, 10, MILK, 99), (1, 11, PASTA, 1), (1, 13, PASTA, 5), (1, 12, PASTA, 5))
    assert shown(offers) == [(1, 12)]


def test_ties_go_to_type_frequency_then_purchases_then_id():
    offers = rank((2, 20, SOAP, 1), (1, 21, SOAP, 1), (3, 22, SOAP, 9), (4, 10, MILK, 0), limit=3)
    assert shown(offers) == [(4, 10), (3, 22), (1, 21)]


def test_a_further_factor_multiplies_one_plus_the_rank_score():
    offers = rank((1, 10, PASTA, 0), (2, 20, MILK, 0), factor=np.array([0.125, 0.5]))
    assert [(offer.promotion, offer.score, offer.rank_score) for offer in offers] == [
        (2, (1 + 0) * 0.5, 0),
        (1, (1 + 2) * 0.125, 2),
    ]


def test_a_factor_that_is_not_a_number_is_refused():
    with pytest.raises(ValueError, match="not a number"):
        rank((1, 10, PASTA, 0), factor=np.array([np.nan]))


@pytest.mark.parametrize("history", [HISTORY, CoPurchases()])
@pytest.mark.parametrize(("cart", "expected"), [([7, NO_TYPE], [3, 1, 2]), ([], [1, 2, 3])])
def test_a_type_with_no_history_raises_its_own_promotions_only(history, cart, expected):
    pool = create_pool(np.array(cart, np.int64))
    pairs = pairs_of([(1, 10, NO_TYPE, 0), (2, 20, 8, 0), (3, 30, 7, 0)])
    offers = rank_promotions(pairs, pool, rank_scores(pool, history), history)
    assert [offer.promotion for offer in offers] == expected


def test_no_promotions_give_no_offers():
    assert rank() == []


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 17)), max_size=30))
def test_the_ranking_equals_sorting_every_pair(covered):
    rows = [(promotion, product, product % 6 - 1, product // 12) for promotion, product in covered]

    def merit(row):
        promotion, product, kind, purchases = row
        return -SCORES.get(kind, 0), -FREQUENCY.get(kind, 0), -purchases, promotion, product

    best = {}
    for promotion, product, _, _ in sorted(rows, key=merit):
        best.setdefault(promotion, product)
    assert shown(rank(*rows)) == list(best.items())
