import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.promotionrank import partners
from recommender.promotionrank.copurchases import CoPurchases
from recommender.promotionrank.settings import DEFAULTS, PromotionRankSettings

PASTA, SAUCE, CAT_FOOD, LITTER, MILK = range(5)
MEALS = 20 * [[PASTA, SAUCE, MILK]] + 20 * [[CAT_FOOD, LITTER, MILK]]


def links(baskets, *cart, settings=DEFAULTS, households=1000):
    orders = np.repeat(np.arange(len(baskets)), [len(basket) for basket in baskets])
    items = np.array([each for basket in baskets for each in basket], np.int64)
    fitted = CoPurchases.fit(orders % households, orders, items, items, settings)
    return fitted.of_products.of(np.array(cart, np.int64))


def test_lift_is_shrunk_and_allows_for_the_size_of_orders():
    # Pasta and sauce each have 40 companions, of 240 in all.
    lift = (20 + 4) / (40 * 40 / 240 + 4)
    assert links(MEALS, PASTA).affinity(5)[[SAUCE, LITTER]] == pytest.approx([lift, 1])


@pytest.mark.parametrize("households", [1, 2, 10])
def test_a_lift_is_trusted_as_far_as_several_households_bear_it_out(households):
    # Pasta and sauce meet three times as often as by chance.
    lift = (households + 4) / (households / 3 + 4)
    assert links(MEALS, PASTA, households=households).affinity(5)[SAUCE] == pytest.approx(lift)


def test_items_that_only_share_big_orders_are_not_often_bought_together():
    baskets = 30 * [list(range(20))] + 300 * [[20]]
    assert links(baskets, 0).often_with(1) is None


def test_the_evidence_of_a_cart_grows_as_a_square_root():
    alone, among_four = (links(MEALS, *cart).affinity(5) for cart in ([PASTA], [PASTA, 7, 8, 9]))
    assert among_four[SAUCE] - 1 == pytest.approx((alone[SAUCE] - 1) / 2)


def test_an_item_keeps_its_strongest_partners():
    kept = links(MEALS, PASTA, settings=PromotionRankSettings(max_partners=1))
    assert kept.partners.tolist() == [SAUCE]


def test_a_shop_keeps_the_partners_that_are_in_the_most_orders_beyond_chance():
    baskets = 30 * [[PASTA, SAUCE]] + 5 * [[CAT_FOOD, LITTER]]
    assert links(baskets, PASTA, CAT_FOOD).partners.tolist() == [SAUCE, LITTER]
    kept = links(baskets, PASTA, CAT_FOOD, settings=PromotionRankSettings(max_links=2))
    assert kept.partners.tolist() == [SAUCE]


def test_fitting_in_blocks_changes_nothing(monkeypatch):
    whole = links(MEALS, *range(5))
    monkeypatch.setattr(partners, "BLOCK", 2)
    np.testing.assert_equal(vars(links(MEALS, *range(5))), vars(whole))


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.sets(st.integers(0, 7), max_size=3), st.integers(1, 8)), max_size=8),
    st.sets(st.integers(0, 9), max_size=3),
)
def test_often_bought_with_is_always_borne_out_by_five_orders(repeated, cart):
    baskets = [list(basket) for basket, times in repeated for _ in range(times)]
    found = links(baskets, *cart)
    for item in range(8):
        if (source := found.often_with(item)) is not None:
            assert source in cart - {item}
            assert sum(item in basket and source in basket for basket in baskets) >= 5
