from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from recommender.arrays import UnreadableArraysError, pack, unpack
from recommender.household import (
    Corrections,
    HouseholdFit,
    Method,
    Purchases,
    ShopModel,
    fit_shop,
)
from tests.recommender.household.orders import (
    COFFEE,
    MILK,
    MONDAY,
    OTHER_MILK,
    RICE,
    SAUCE,
    SETTINGS,
    SPAGHETTI,
    chance,
    changed,
    fit,
    in_pantry,
    joined,
    town,
    weekly,
)

HABIT = [{MILK: 2, COFFEE: 1}] * 8


def assert_same(first, second):
    assert first.to_arrays().keys() == second.to_arrays().keys()
    for name, array in first.to_arrays().items():
        assert_array_equal(array, second.to_arrays()[name], name)


def test_the_forecast_follows_habit_with_its_quantities_and_reasons(shop):
    household = fit(shop, weekly([{MILK: 2, RICE: 1}, {MILK: 2}] * 5))
    assert household.product_ids[:2].tolist() == [MILK, RICE]
    assert household.quantities[:2].tolist() == [2, 1]
    assert household.times_bought[:2].tolist() == [10, 5]
    assert household.last_days[:2].tolist() == [MONDAY - 7, MONDAY - 14]
    assert household.usual_gaps[:2].tolist() == [7, 14]
    assert chance(household, MILK) > 0.7
    assert household.has_bought(RICE)
    assert not household.has_bought(household.product_ids[2])


def test_three_packs_bought_delay_the_next_purchase(shop):
    usual = fit(shop, weekly([*HABIT, {MILK: 2, COFFEE: 1}]))
    stocked = weekly([*HABIT, {MILK: 2, COFFEE: 3}])
    soon = fit(shop, stocked)
    assert chance(soon, COFFEE) < chance(usual, COFFEE) - 0.05
    assert in_pantry(soon, soon.pantry.stock, COFFEE) > 1.4
    assert in_pantry(soon, soon.pantry.running_out, COFFEE) < 0.5
    assert soon.quantities[soon.product_ids == COFFEE] == 1

    later = fit(shop, stocked, days_later=21)
    assert in_pantry(later, later.pantry.stock, COFFEE) < 0.2
    assert chance(later, COFFEE) > chance(soon, COFFEE)


def test_a_big_pack_of_a_substitute_fills_the_same_stock(shop):
    lines = weekly([{MILK: 1}] * 8 + [{OTHER_MILK: 1}])
    small = fit(shop, lines)
    big = fit(shop, changed(lines, lines.product_ids == OTHER_MILK, sizes=4))
    assert chance(big, MILK) < chance(small, MILK) - 0.05


@pytest.mark.parametrize("promotion", [{"discounted": True}, {"prices": 60}])
def test_a_promotions_spike_is_not_a_habit(shop, promotion):
    lines = weekly([{MILK: 1, COFFEE: 1}] * 4 + [{MILK: 1, COFFEE: 4, RICE: 1}] * 3)
    tempted = (lines.packs == 4) | (lines.product_ids == RICE)
    plain, promoted = fit(shop, lines), fit(shop, changed(lines, tempted, **promotion))
    assert chance(promoted, RICE) < chance(plain, RICE) - 0.05
    assert plain.quantities[plain.product_ids == COFFEE] == 4
    assert promoted.quantities[promoted.product_ids == COFFEE] == 1
    uses = [in_pantry(each, each.pantry.weekly_use, COFFEE) for each in (promoted, plain)]
    assert uses[0] < 0.85 * uses[1]


def test_an_undelivered_order_is_incoming_until_its_slot(shop):
    lines = weekly([*HABIT, {MILK: 2, COFFEE: 3}])
    lines = changed(lines, lines.days == MONDAY - 7, days=MONDAY, arrivals=MONDAY + 3)
    household = fit(shop, lines)
    pantry = household.pantry
    assert in_pantry(household, pantry.incoming, COFFEE) == 3
    assert in_pantry(household, pantry.stock_on(MONDAY + 2), COFFEE) < 1
    assert in_pantry(household, pantry.stock_on(MONDAY + 3), COFFEE) >= 3
    assert in_pantry(household, pantry.running_out, COFFEE) < 0.4
    assert household.last_days[household.product_ids == COFFEE] == MONDAY


def test_weekly_use_counts_the_weeks_with_no_order(shop):
    lines = weekly([{MILK: 4}] * 20, weeks_apart=2)
    household = fit(shop, lines)
    assert in_pantry(household, household.pantry.weekly_use, MILK) == pytest.approx(2, rel=0.3)
    # The last order, a week ago, was for a fortnight. One fit's stock varies by a quarter pack.
    [stock] = np.mean([fit(shop, lines, seed=seed).pantry.stock for seed in range(10)], axis=0)
    assert 2 < stock < 3.5
    assert household.orders_a_week == 0.5


def test_still_have_some_lifts_the_stock_and_lowers_the_forecast_for_one_usual_gap(shop):
    lines = weekly([{MILK: 1, RICE: 1}, {MILK: 1}] * 6)
    said = Corrections(np.array([RICE // 10]), np.array([MONDAY]))
    plain, corrected = fit(shop, lines), fit(shop, lines, corrections=said)
    assert in_pantry(corrected, corrected.pantry.stock, RICE) >= 0.95
    assert chance(corrected, RICE) < chance(plain, RICE) / 4
    assert chance(corrected, MILK) == chance(plain, MILK)
    later = [chance(fit(shop, lines, 21, corrections=each), RICE) for each in (said, None)]
    assert later[0] == pytest.approx(later[1], abs=0.03)


def test_a_household_that_cooks_a_bundle_values_it_above_its_parts(shop):
    pantry = fit(shop, weekly([{SPAGHETTI: 1, SAUCE: 1}, {MILK: 1}] * 6)).pantry
    utilities = dict(zip(map(tuple, pantry.bundle_type_ids), pantry.bundle_utilities, strict=True))
    assert utilities[2, 3, 0] > max(utilities[2, 0, 0], utilities[3, 0, 0])
    assert pantry.bundle_utilities.sum() == pytest.approx(1)


def test_the_blend_is_calibrated_on_the_next_week(shop):
    lines = town(households=120, weeks=13)
    last, gaps = lines.days == MONDAY - 7, []
    learned = fit_shop(lines[~last], MONDAY - 7, SETTINGS)
    for pk, own in lines[~last].by_household():
        household = fit(learned, own, days_later=-7)
        bought = np.isin(
            household.product_ids, lines.product_ids[last & (lines.household_ids == pk)]
        )
        gaps.append((household.probabilities, household.probabilities - bought))
    chances, errors = np.hstack(gaps)
    assert learned.blend.is_learned
    assert np.abs(np.bincount((chances * 5).astype(int), errors)).sum() / len(errors) < 0.03


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize("orders", [1, 2, 300])
@pytest.mark.parametrize("history", [Purchases.none(), town(weeks=2)], ids=["none", "two weeks"])
def test_any_household_gets_a_sound_forecast_in_a_young_shop(history, orders, method):
    settings = replace(SETTINGS, method=method)
    shop = fit_shop(history, MONDAY, settings)
    household = fit(shop, weekly([{MILK: 1, 5: 1}] * orders), settings=settings)
    assert np.all((household.probabilities > 0) & (household.probabilities < 1))
    assert chance(household, MILK) > (0.6 if orders == 300 else 0.15)
    assert household.has_bought(5)  # it has no type


@pytest.mark.parametrize("weeks", [1, 3])
def test_a_shops_only_household_is_expected_to_buy_the_same_again(weeks):
    orders = weekly([{MILK: 1, RICE: 1}] * weeks, 1)
    only = fit(fit_shop(orders, MONDAY, SETTINGS), orders)
    assert np.all((only.probabilities > 0.3) & (only.probabilities < 1))


def test_a_household_with_no_order_yet_has_no_fit(shop):
    assert fit(shop, Purchases.none()) is None
    assert fit(shop, weekly(HABIT), days_later=-1000) is None


def test_a_household_whose_products_have_no_types_has_a_forecast_and_no_pantry(shop):
    lines = weekly(HABIT)
    household = fit(shop, replace(lines, type_ids=0 * lines.type_ids))
    assert chance(household, MILK) > 0.6
    assert household.pantry.type_ids.size == 0


def test_orders_after_today_are_not_read(shop):
    lines = weekly([*HABIT, {RICE: 1}])
    assert_same(fit(shop, lines, -8), fit(shop, lines.until(MONDAY - 8), -8))


def test_a_seed_fixes_the_fit_whatever_the_sequence_of_the_orders(shop):
    lines = weekly(HABIT)
    assert_same(fit(shop, lines), fit(shop, lines[np.argsort(-lines.order_ids, kind="stable")]))


def test_the_blend_learns_that_what_is_added_first_is_bought_again():
    rng, histories = np.random.default_rng(0), []
    for household in range(300):
        first, second, other = (10 * rng.choice(np.arange(1, 200), 3, replace=False)).tolist()
        histories.append(weekly([{first: 1, second: 1}, {first: 1, other: 1}], household))
    shop = fit_shop(joined(*histories), MONDAY, SETTINGS)
    for first, second in [(MILK, RICE), (RICE, MILK)]:
        household = fit(shop, weekly([{first: 1, second: 1}]))
        assert chance(household, first) > 2 * chance(household, second)


def test_fits_survive_storage(shop):
    household = fit(shop, weekly(HABIT))
    assert_same(HouseholdFit.from_arrays(unpack(pack(household.to_arrays()))), household)
    assert_same(
        fit(ShopModel.from_arrays(unpack(pack(shop.to_arrays()))), weekly(HABIT)), household
    )
    with pytest.raises(UnreadableArraysError):
        HouseholdFit.from_arrays(shop.to_arrays())


@pytest.mark.parametrize("packs", [0, -1, np.nan, np.inf])
def test_a_line_needs_a_positive_number_of_packs(packs):
    with pytest.raises(ValueError, match="positive"):
        changed(weekly(HABIT), True, packs=packs)


def test_two_households_are_not_fitted_as_one(shop):
    with pytest.raises(ValueError, match="more than one household"):
        fit(shop, joined(weekly(HABIT, 1), weekly(HABIT, 2)))
