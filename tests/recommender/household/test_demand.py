from datetime import date
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from recommender.household import (
    Purchases,
    catalogue_demand,
    fit_shop,
    household_demand,
    occasion,
)
from recommender.household.population import fit_population
from recommender.household.purchases import relative_sizes, week_of
from shop.catalogue.sizes import Measure, Size
from tests.recommender.household.orders import (
    COFFEE,
    MILK,
    MONDAY,
    OTHER_MILK,
    SAUCE,
    SETTINGS,
    SPAGHETTI,
    changed,
    fit,
    joined,
    weekly,
)

# A product's row is its id, and most have never sold.
PRODUCTS = np.arange(300)
NONE = PRODUCTS[:0]


@pytest.fixture
def catalogue(shop):
    return catalogue_demand(shop.population, PRODUCTS, PRODUCTS // 10, SETTINGS)


def test_weeks_start_on_monday():
    sunday = date(2027, 1, 10).toordinal()
    assert week_of(MONDAY - 1) + 1 == week_of(MONDAY) == week_of(sunday) == week_of(sunday + 1) - 1


def test_a_pack_is_sized_against_its_types_packs_of_the_same_measure():
    grams = [Size(Fraction(amount), Measure.GRAMS) for amount in (250, 500, 1000, 90)]
    sizes = [*grams, Size(Fraction(6), Measure.PIECES), None]
    assert_array_equal(relative_sizes(np.array([1, 1, 1, 2, 1, 1]), sizes), [0.5, 1, 2, 1, 1, 1])


def test_population_demand_is_the_share_of_baskets_with_recent_ones_counting_more():
    sales = fit_population(weekly([{MILK: 1, COFFEE: 1}, {MILK: 5}]), MONDAY, SETTINGS).sales
    assert_allclose(sales.demand, [1, 0.92 / 1.92])


def test_types_bought_together_are_discovered_as_a_bundle(shop):
    assert [SPAGHETTI // 10, SAUCE // 10, 0] in shop.population.types.bundle_ids.tolist()


def test_the_lift_of_a_promotion_is_learned_from_sales():
    loyal = [weekly([{COFFEE: 1}] * 12, household) for household in range(20)]
    tempted = [weekly([{COFFEE: 1}] * 6, household, weeks_apart=2) for household in range(20, 60)]
    lines = joined(*loyal, *tempted)
    lines = changed(lines, np.isin(lines.days, tempted[0].days), prices=70)
    assert fit_population(lines, MONDAY, SETTINGS).promotion_odds == pytest.approx(3, abs=0.4)


def test_a_stranger_gets_the_populations_demand_and_some_for_what_never_sold(catalogue):
    demand = household_demand(catalogue, None)
    assert demand.sum() == pytest.approx(1)
    assert demand[MILK] > 50 * demand[MILK + 5] > 0


def test_a_shop_with_no_history_spreads_demand_evenly():
    population = fit_shop(Purchases.none(), MONDAY, SETTINGS).population
    catalogue = catalogue_demand(population, PRODUCTS, PRODUCTS // 10, SETTINGS)
    demand = household_demand(catalogue, None)
    assert_allclose(occasion(catalogue, np.array([MILK]), NONE).odds * demand, 1 / 300)


def test_demand_favours_the_households_products_then_their_substitutes(shop, catalogue):
    demand = household_demand(catalogue, fit(shop, weekly([{MILK: 1}] * 6)))
    assert demand.argmax() == MILK
    assert demand[MILK + 5] > demand[COFFEE + 5] > 0


def test_spaghetti_in_the_cart_raises_sauce(shop, catalogue):
    household = fit(shop, weekly([{SPAGHETTI: 1, SAUCE: 1}, {MILK: 1}, {MILK: 1}] * 3))
    cooking = occasion(catalogue, np.array([SPAGHETTI]), NONE)
    change = dict(
        zip(
            household.product_ids,
            cooking.probabilities(household) / household.probabilities,
            strict=True,
        )
    )
    assert change[SAUCE] > 1.3
    assert change[MILK] == pytest.approx(1, abs=0.05)
    assert cooking.odds[SAUCE] > 1.5


def test_a_substitute_in_the_cart_lowers_its_rivals_and_a_promotion_raises_a_product(catalogue):
    odds = occasion(catalogue, np.array([OTHER_MILK]), np.array([COFFEE])).odds
    assert odds[MILK] < 0.5
    assert odds[OTHER_MILK] == 1
    assert odds[COFFEE] > odds[COFFEE + 1]


def test_a_catalogue_needs_ascending_ids(shop):
    with pytest.raises(ValueError, match="ascending"):
        catalogue_demand(shop.population, PRODUCTS[::-1], PRODUCTS, SETTINGS)
