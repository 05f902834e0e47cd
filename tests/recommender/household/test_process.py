from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from recommender.household import Settings, process
from recommender.household.simulation import TABLE_1_RESOURCES, TABLE_1_UTILITIES, simulate


def test_utility_is_cobb_douglas():
    servings, utilities = np.array([[3.0, 1.0]]), np.array([0.5, 2.0])
    assert_allclose(process.utility(servings, utilities), [4**0.5 * 2**2])


def test_the_planner_takes_the_highest_marginal_utility_each_time():
    # First bundle: 0.7 ln(2/1) = 0.49, 0.7 ln(3/2) = 0.28, 0.7 ln(4/3) = 0.20, 0.7 ln(5/4) = 0.16.
    # Second:       0.3 ln(2/1) = 0.21, 0.3 ln(3/2) = 0.12.
    plans = process.greedy_plan(np.tile([0.7, 0.3], (5, 1)), np.array([0, 2, 3, 5, 6]))
    assert_array_equal(plans, [[0, 0], [2, 0], [2, 1], [4, 1], [5, 1]])


def test_no_plan_of_the_same_size_beats_the_greedy_one():
    utilities = np.random.default_rng(0).random((20, 3))
    rivals = np.array([plan for plan in product(range(8), repeat=3) if sum(plan) == 7])
    best = [process.utility(rivals, row).max() for row in utilities]
    assert_allclose(
        process.utility(process.greedy_plan(utilities, np.full(20, 7)), utilities), best
    )


def test_an_appetite_holds_both_the_utilities_and_the_total():
    appetite = process.appetite_for(np.array([0.75, 0.25]), total=6)
    assert_allclose(appetite, [0.75 * (6 + 2) - 1, 0.25 * (6 + 2) - 1])
    assert_allclose(process.utility_shares(appetite), [0.75, 0.25])
    assert_array_equal(process.plan(appetite[None]), [[5, 1]])


def test_variety_changes_the_weeks_meals_but_hardly_their_mean():
    appetite = np.tile([4.0, 2.0], (2000, 1))
    plans = process.plan(process.perturb(appetite, 0.5, np.random.default_rng(0)))
    assert_allclose(plans.mean(axis=0), [4, 2], atol=0.1)
    assert plans.std(axis=0).min() > 0.9


def test_a_household_buys_the_whole_packs_it_lacks_and_keeps_the_rest():
    resources = np.array([[0.5, 0.1, 0], [0, 0.1, 0.25]])
    exact = Settings(need_noise=0, purchase_noise=0, spoilage=0)
    stock, servings = np.array([0.2, 0.9, 0]), np.array([3.0, 2.0])
    bought, left = process.live_week(stock, servings, resources, exact, np.random.default_rng(0))
    # Need is 3 x 0.5 = 1.5, 3 x 0.1 + 2 x 0.1 = 0.5, and 2 x 0.25 = 0.5.
    assert_array_equal(bought, [2, 0, 1])
    assert_allclose(left, [0.2 + 2 - 1.5, 0.9 - 0.5, 1 - 0.5])


@pytest.mark.parametrize("noise", [0.05, 3.0])
def test_noise_never_makes_stock_purchases_or_consumption_negative(noise):
    settings = Settings(need_noise=noise, purchase_noise=noise)
    appetite = process.appetite_for(TABLE_1_UTILITIES, 14)
    bought, stock = simulate(TABLE_1_RESOURCES, appetite, 300, settings, np.random.default_rng(0))
    eaten = bought - np.diff(stock, axis=0, prepend=0)
    assert stock.min() >= 0
    assert bought.min() >= 0
    assert eaten.min() >= -1e-9
    assert_array_equal(bought, np.rint(bought))


def test_the_plan_without_the_loop_is_the_greedy_plan():
    appetite = np.random.default_rng(0).gamma(0.7, 2, (50, 12))
    servings = process.plan(appetite)
    assert np.array_equal(servings, process.greedy_plan(1 + appetite, servings.sum(axis=1)))
    assert servings.mean() == pytest.approx(appetite.mean(), rel=0.05)
