import numpy as np
import pytest
from scipy import stats

from benchmarks.trials import World
from recommender.results.statistics import ERROR_RATE, READINGS, Estimate, Verdict, compare

IS_PLAIN = np.arange(200) % 2 == 0
ONES, ZEROS = np.ones(200), np.zeros((200, 1))


@pytest.mark.parametrize(
    "world",
    [World(200, 0.5), World(400, 0.1, has_history=False), World(400, 0.1, rate=0.1)],
    ids=["halves", "a small plain group", "rare purchases"],
)
def test_looking_every_week_raises_few_false_alarms(world):
    assert world.readings(0)
    missed, _found = world.shares(trials=200)
    assert missed <= ERROR_RATE


def test_a_known_effect_is_found_covered_and_not_exaggerated():
    world = World(1000, 0.5, lift=0.3)
    missed, found = world.shares(trials=100)
    assert missed <= ERROR_RATE
    assert found >= 0.8
    differences = [world.readings(seed)[-1].difference for seed in range(60)]
    assert np.mean(differences) == pytest.approx(0.3 * world.rate, rel=0.1)


def test_plain_means_give_the_t_interval_at_the_shared_error_rate():
    amounts = np.random.default_rng(0).gamma(2, size=200)
    test = stats.ttest_ind(amounts[~IS_PLAIN], amounts[IS_PLAIN], equal_var=False)
    error = (amounts[~IS_PLAIN].mean() - amounts[IS_PLAIN].mean()) / test.statistic
    found = compare(amounts, ONES, ZEROS, IS_PLAIN)
    reach = stats.t.isf(ERROR_RATE / READINGS / 2, df=99) * error
    assert found.high - found.difference == pytest.approx(reach)


def test_more_orders_from_the_same_households_are_no_more_evidence():
    spend = np.random.default_rng(0).gamma(2, size=200)
    once, often = (compare(n * spend, n * ONES, ZEROS, IS_PLAIN) for n in (1, 50))
    assert often.high - often.low == pytest.approx(once.high - once.low)


def test_what_households_bought_before_narrows_the_interval():
    known, unknown = (World(1000, 0.5, has_history=each).readings(0)[-1] for each in (True, False))
    assert known.high - known.low < 0.7 * (unknown.high - unknown.low)


def test_the_households_said_to_be_needed_do_show_a_tenth_more():
    needed = int(np.median([World(500, 0.5).readings(n)[-1].households_needed for n in range(9)]))
    last = [World(needed, 0.5, lift=0.1).readings(seed)[-1] for seed in range(25)]
    assert 0.5 <= np.mean([each.verdict == Verdict.HIGHER for each in last]) < 1


def test_too_few_households_or_buyers_give_no_interval():
    assert compare(ONES, ONES, ZEROS, np.arange(200) < 29) is None
    assert compare(1.0 * (np.arange(200) < 19), ONES, ZEROS, IS_PLAIN) is None
    assert compare(ONES[:0], ONES[:0], ZEROS[:0], IS_PLAIN[:0]) is None


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [(0.1, 2, "higher"), (-2, -0.1, "lower"), (-0.5, 0.9, "alike"), (-0.5, 1.1, "too_early")],
)
def test_the_verdict_follows_the_interval(low, high, verdict):
    assert Estimate(10 + (low + high) / 2, 10, low, high, 0).verdict == verdict
