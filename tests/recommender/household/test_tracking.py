from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import gammaincc

from recommender.household import Corrections, fit_household
from recommender.household.belief import gamma_tails
from recommender.household.kitchen import read_kitchen
from recommender.household.particles import ParticleFilter
from recommender.household.tracking import resume, track
from tests.recommender.household.orders import (
    COFFEE,
    MILK,
    MONDAY,
    RICE,
    SAUCE,
    SETTINGS,
    SPAGHETTI,
    changed,
    fit,
    weekly,
)

BASKETS = [{MILK: 2, SPAGHETTI: 1, SAUCE: 1}, {MILK: 1, COFFEE: 3}, {MILK: 2}] * 4
# The last order brings a type that the stored particles have not seen.
LINES = weekly([*BASKETS, {MILK: 1, RICE: 2}])


def kitchen_of(shop, lines, corrections=None):
    return read_kitchen(shop.population, lines, corrections or Corrections(), SETTINGS)


def checkpoint_before_last_order(shop, seed=0):
    return fit_household(shop, LINES, MONDAY - 8, SETTINGS, seed)[1]


def test_a_refit_from_stored_particles_matches_a_replay_within_sampling_noise(shop):
    def sample(household):
        return np.concatenate([household.pantry.stock, household.pantry.running_out])

    seeds = range(20)
    replays = np.array([sample(fit(shop, LINES, seed=seed)) for seed in seeds])
    checkpoints = [checkpoint_before_last_order(shop, seed) for seed in seeds]
    refits = [sample(fit(shop, LINES, seed=50 + s, checkpoint=checkpoints[s])) for s in seeds]
    noise = replays.std(axis=0) * np.sqrt(2 / len(seeds))
    assert np.all(np.abs(np.mean(refits, axis=0) - replays.mean(axis=0)) < 4 * noise + 0.005)


def test_it_reads_only_the_weeks_after_the_checkpoint(shop):
    rng, checkpoint = np.random.default_rng(0), checkpoint_before_last_order(shop)
    beliefs = track(kitchen_of(shop, LINES), SETTINGS, rng, checkpoint)
    assert [belief.week for belief in beliefs] == [10, 11, 12]


FIRST = LINES.days == LINES.days.min()


@pytest.mark.parametrize(
    "lines",
    [
        changed(LINES, FIRST, packs=5),
        LINES[~FIRST],
        changed(LINES, LINES.product_ids == COFFEE, type_ids=9),
        LINES.until(MONDAY - 30),
    ],
    ids=["amended", "cancelled", "retyped", "shortened"],
)
def test_a_change_to_earlier_history_forces_a_replay(shop, lines):
    assert resume(kitchen_of(shop, lines), checkpoint_before_last_order(shop), SETTINGS) is None


def test_a_change_to_the_households_bundles_forces_a_replay(shop):
    types = replace(shop.population.types, bundle_ids=np.array([[1, 4, 0]]))
    rebundled = replace(shop, population=replace(shop.population, types=types))
    assert not resume(kitchen_of(rebundled, LINES), checkpoint_before_last_order(shop), SETTINGS)


def test_a_belief_never_depends_on_later_weeks(shop):
    def evidence(lines):
        settings = replace(SETTINGS, max_weeks=0)  # counted, so that no draws differ
        beliefs = list(track(kitchen_of(shop, lines), settings, np.random.default_rng(0)))
        return beliefs[5].evidence(MONDAY - 49, np.arange(1, 6))

    assert_array_equal(evidence(LINES), evidence(LINES.until(MONDAY - 56)))


def test_particles_stored_from_counted_weeks_are_a_full_set_that_resumes(shop):
    settings = replace(SETTINGS, max_weeks=1)
    checkpoint = fit_household(shop, LINES, MONDAY - 8, settings, seed=0)[1]
    belief = resume(kitchen_of(shop, LINES), checkpoint, settings)
    assert len(belief.particles.stock) == settings.particles


@pytest.mark.parametrize("most", [0.5, 12, 120, 650])
def test_the_gamma_tails_are_scipys(most):
    shapes, limits = np.geomspace(1e-3, 2000, 60), np.linspace(most / 15, most, 7)
    assert_allclose(gamma_tails(shapes, limits), gammaincc(shapes, limits[:, None]), atol=1e-8)


def test_the_summed_forecast_agrees_with_simulating_the_particles(shop):
    settings, rng = replace(SETTINGS, particles=4000), np.random.default_rng(0)
    kitchen = kitchen_of(shop, weekly([{MILK: 1, COFFEE: 2}, {MILK: 1}, {MILK: 3, RICE: 1}] * 2))
    *_, belief = track(kitchen, settings, rng)
    resources = settings.serving * kitchen.members
    model = ParticleFilter(resources, np.arange(3), kitchen.priors[-1], settings, rng)
    simulated = (model.predict(belief.particles) > 0).mean(axis=0)
    assert_allclose(belief.chance_of_need(belief.particles.stock), simulated, atol=0.03)
