from datetime import date

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from recommender.arrays import UnreadableArraysError, pack, unpack
from recommender.household import (
    HouseholdFit,
    Purchases,
    Settings,
    ShopModel,
    catalogue_demand,
    fit_household,
    fit_shop,
    household_demand,
)
from recommender.household.purchases import week_of

SETTINGS = Settings()
MONDAY = date(2024, 1, 1).toordinal()
# A product's type is its id over 100.
MILK, OAT_MILK, BREAD, PASTA, SAUCE, CHEESE, TEA = 1101, 1102, 2201, 3301, 4401, 5501, 6601


def purchases(orders):
    """From (household, days after MONDAY, {product: packs})."""
    lines = [
        (household, order, MONDAY + day, product, product // 100, packs)
        for order, (household, day, basket) in enumerate(orders)
        for product, packs in basket.items()
    ]
    table = np.array(lines, dtype=float).reshape(-1, 6).T
    return Purchases(*table[:5].astype(np.int64), table[5])


def weekly(baskets):
    return purchases((1, 7 * week, basket) for week, basket in enumerate(baskets))


def fit(shop, lines, days_later=0, seed=0):
    today = int(lines.days.max(initial=MONDAY)) + days_later
    return fit_household(shop, lines, today, SETTINGS, seed)


def chance(household, product):
    return household.probabilities[household.product_ids == product].item()


def assert_same(first, second):
    np.testing.assert_equal(vars(first), vars(second))


@pytest.fixture(scope="module")
def shop():
    """Forty households that buy at random, except that pasta, sauce and cheese go together."""
    rng = np.random.default_rng(0)
    staples = np.array([MILK, BREAD, *range(7001, 8001, 100)])
    orders = []
    for household, week in np.ndindex(40, 10):
        basket = dict.fromkeys(staples[rng.random(len(staples)) < 0.3], 1)
        if rng.random() < 0.2:
            basket |= {PASTA: 1, SAUCE: 1, CHEESE: 1}
        orders.append((household, 7 * week, basket))
    return fit_shop(purchases(orders), MONDAY + 70, SETTINGS)


def test_weeks_start_on_monday():
    assert week_of(MONDAY - 1) + 1 == week_of(MONDAY) == week_of(MONDAY + 6)


def test_population_demand_is_the_share_of_baskets_with_recent_ones_counting_more():
    orders = [(1, 0, {MILK: 1, BREAD: 1}), (1, 7, {MILK: 1}), (1, 8, {MILK: 2}), (1, 9, {TEA: 1})]
    model = fit_shop(purchases(orders), MONDAY + 8, Settings(population_memory=0.5))
    assert_array_equal(model.product_ids, [MILK, BREAD])
    assert_allclose(model.product_demand, [1, 0.5 / (0.5 + 1)])
    assert_allclose(model.type_packs, [(1 + 3) / 2, 1])


def test_types_bought_together_are_discovered_as_a_bundle(shop):
    assert shop.bundle_type_ids.tolist() == [[33, 44, 55]]


def test_a_household_that_cooks_a_bundle_values_it_above_its_parts(shop):
    household = fit(shop, weekly([{PASTA: 1, SAUCE: 1, CHEESE: 1, MILK: 1}, {MILK: 1}] * 10))
    assert_array_equal(household.stock_type_ids, [11, 33, 44, 55])
    assert_array_equal(household.bundle_resources[-1], [0, 1, 1, 1])
    assert household.bundle_utilities[-1] > household.bundle_utilities[1:4].max()
    assert household.bundle_utilities.sum() == pytest.approx(1)


def test_the_forecast_follows_habit_with_its_quantities(shop):
    baskets = [{MILK: 2, BREAD: 1}, {MILK: 2}] * 6
    household = fit(shop, weekly([{MILK: 2, TEA: 0.3}, *baskets]))
    assert household.product_ids.tolist() == [MILK, BREAD, TEA]
    assert household.quantities.tolist() == [2, 1, 1]


def test_three_packs_bought_delay_the_next_purchase(shop):
    usual, stocked = (weekly([{MILK: 1}] * 11 + [{MILK: packs}]) for packs in (1, 3))
    assert chance(fit(shop, stocked), MILK) < chance(fit(shop, usual), MILK) - 0.05
    assert fit(shop, stocked).stock[0] > fit(shop, usual).stock[0] + 0.5


def test_the_household_eats_through_weeks_with_no_order(shop):
    stocked = weekly([{MILK: 1}] * 11 + [{MILK: 5}])
    now, later = fit(shop, stocked), fit(shop, stocked, days_later=70)
    assert later.stock[0] == 0
    assert chance(later, MILK) > chance(now, MILK) + 0.2


def test_substitutes_share_a_type_and_the_recent_choice_leads(shop):
    household = fit(shop, weekly([{MILK: 1}] * 6 + [{OAT_MILK: 1}] * 6))
    assert chance(household, MILK) / chance(household, OAT_MILK) == pytest.approx(0.9**6)
    shared_out = household.probabilities.sum() + household.type_novelty[0]
    assert shared_out == pytest.approx(household.type_probabilities[0])


def test_orders_after_today_are_not_read(shop):
    both = weekly([{MILK: 1}, {TEA: 1}])
    assert_same(fit_household(shop, both, MONDAY, SETTINGS, 0), fit(shop, weekly([{MILK: 1}])))


def test_a_seed_fixes_the_fit_whatever_the_order_of_the_lines(shop):
    lines = weekly([{MILK: 1, BREAD: 2}, {TEA: 1}] * 3)
    backwards = Purchases(*(column[::-1] for column in vars(lines).values()))
    assert_same(fit(shop, lines), fit(shop, backwards))
    assert not np.array_equal(fit(shop, lines).stock, fit(shop, lines, seed=1).stock)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("shop_orders", [0, 1])
@pytest.mark.parametrize("orders", [0, 1, 300])
@pytest.mark.parametrize("products", [np.arange(1, 100), np.arange(100, 20_000, 20)])
def test_any_history_gives_a_sound_fit_in_a_shop_that_has_hardly_sold(
    shop_orders, orders, products
):
    rng = np.random.default_rng(0)
    new_shop = fit_shop(weekly([{MILK: 1, TEA: 1, BREAD: 1}] * shop_orders), MONDAY, SETTINGS)
    baskets = [dict.fromkeys(rng.choice(products, 20), 1) for _ in range(orders)]
    household = fit(new_shop, purchases((1, 3 * n, basket) for n, basket in enumerate(baskets)))

    assert len(household.product_ids) == min(len(set().union(*baskets)), SETTINGS.max_products)
    assert len(household.stock) <= SETTINGS.max_types
    assert np.all((household.probabilities > 0) & (household.probabilities < 1))
    assert np.all(np.diff(household.probabilities) <= 0)
    demand = household_demand(
        catalogue_demand(new_shop, products, products // 100, SETTINGS), household
    )
    assert demand.min() > 0
    assert demand.sum() == pytest.approx(1)


@pytest.mark.parametrize("baskets", [[], [{MILK: 1, BREAD: 2}] * 3])
def test_fits_survive_storage(shop, baskets):
    household = fit(shop, weekly(baskets))
    assert_same(HouseholdFit.from_arrays(unpack(pack(household.to_arrays()))), household)
    assert_same(ShopModel.from_arrays(unpack(pack(shop.to_arrays()))), shop)


def test_arrays_of_another_kind_are_unreadable(shop):
    with pytest.raises(UnreadableArraysError):
        HouseholdFit.from_arrays(shop.to_arrays())


def test_a_stranger_gets_the_populations_demand_and_some_for_what_never_sold():
    model = fit_shop(weekly([{MILK: 1, BREAD: 1}]), MONDAY, SETTINGS)
    products = np.array([MILK, OAT_MILK, BREAD, TEA])
    catalogue = catalogue_demand(model, products, products // 100, Settings(unsold_share=0.2))
    # 0.2 of the two sales, spread over four products, is 0.1 each.
    expected = np.array([1.1, 0.1, 1.1, 0.1]) / 2.4
    assert_allclose(household_demand(catalogue, None), expected)
    assert_allclose(household_demand(catalogue, fit(model, weekly([]))), expected)


def test_demand_favours_the_households_products_then_their_substitutes(shop):
    products = np.array([MILK, OAT_MILK, BREAD, TEA])
    catalogue = catalogue_demand(shop, products, products // 100, SETTINGS)
    delisted = 9901
    household = fit(shop, weekly([{MILK: 1, delisted: 1}] * 8))
    milk, oat_milk, bread, tea = household_demand(catalogue, household)
    assert milk > 0.8 > bread > oat_milk > tea > 0


@pytest.mark.parametrize("packs", [0, -1, np.nan, np.inf])
def test_a_line_needs_a_positive_number_of_packs(packs):
    with pytest.raises(ValueError, match="positive"):
        weekly([{MILK: packs}])


def test_other_bad_input_is_refused(shop):
    ids = np.array([2, 1])
    with pytest.raises(ValueError, match="one length"):
        Purchases(ids, ids, ids, ids, ids, np.ones(3))
    with pytest.raises(ValueError, match="more than one household"):
        fit(shop, purchases([(1, 0, {MILK: 1}), (2, 0, {MILK: 1})]))
    with pytest.raises(ValueError, match="ascending"):
        catalogue_demand(shop, ids, ids, SETTINGS)
