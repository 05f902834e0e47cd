import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from recommender.household import Settings
from recommender.household.particles import (
    ParticleFilter,
    Particles,
    explain,
    find_blocks,
    resample,
)
from recommender.household.process import appetite_for, utility_shares
from recommender.household.simulation import TABLE_1_RESOURCES, TABLE_1_UTILITIES, simulate


def make_filter(resources, prior, settings, rng):
    return ParticleFilter(resources, find_blocks(resources), prior, settings, rng)


def start(model):
    return Particles.start(model.resources, model.settings.particles)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_a_weight_is_the_chance_of_the_interval_that_the_purchase_implies(rng):
    # Two packs are planned and one is in stock; the deviation is 2 x hypot(0.3, 0.4) = 1.
    settings = Settings(need_noise=0.3, purchase_noise=0.4)
    likelihood, _ = explain(np.arange(4.0), np.ones((1, 4)), np.full((1, 4), 2.0), settings, rng)
    # Buying 0, 1, 2, 3 means wanting up to 1, 2, 3, 4: z = -1, 0, 1, 2.
    assert_allclose(likelihood[0], [0.1587, 0.5 - 0.1587, 0.8413 - 0.5, 0.9772 - 0.8413], atol=1e-4)


def test_without_purchase_noise_need_is_drawn_from_inside_that_interval(rng):
    settings = Settings(need_noise=0.5, purchase_noise=0)
    stock, planned = np.full((500, 2), 0.4), np.ones((500, 2))
    _, need = explain(np.array([2.0, 0.0]), stock, planned, settings, rng)
    assert need[:, 0].min() >= 0.4 + 1
    assert need[:, 0].max() <= 0.4 + 2
    assert need[:, 1].max() <= 0.4 + 1e-6


def test_what_was_not_planned_is_not_bought(rng):
    nothing = np.zeros((1, 2))
    likelihood, _ = explain(np.array([0.0, 1.0]), nothing, nothing, Settings(), rng)
    assert_allclose(likelihood, [[1, 0]], atol=1e-9)


def test_each_block_is_resampled_by_its_own_weights(rng):
    weights = np.array([[3.0, 0], [1, 0], [0, 2], [0, 2]])
    assert_array_equal(np.sort(resample(weights, rng).T), [[0, 0, 0, 1], [2, 2, 3, 3]])


def test_bread_joins_the_sandwiches_in_one_block_and_breakfast_is_another(rng):
    model = make_filter(TABLE_1_RESOURCES, np.ones(5), Settings(), rng)
    assert_array_equal(model.ingredient_block, [0, 0, 0, 0, 0, 1, 1])
    assert_array_equal(model.bundle_block, [0, 0, 0, 0, 1])


def test_a_purchase_that_no_particle_explains_goes_into_stock(rng):
    model = make_filter(np.eye(1), np.ones(1), Settings(), rng)
    assert model.observe(start(model), np.array([500.0])).stock.min() > 400


@pytest.mark.parametrize(("variety", "noise"), [(0, 0.02), (0, 0.05), (0.3, 0.05)])
def test_on_table_1_the_filter_recovers_the_utilities_and_beats_the_averager(variety, noise, rng):
    settings = Settings(
        variety=variety,
        need_noise=noise,
        purchase_noise=0,
        particles=500,
        spoilage=0,
        prior_weeks=1,
        memory=0.98,
    )
    bought, _ = simulate(TABLE_1_RESOURCES, appetite_for(TABLE_1_UTILITIES, 14), 200, settings, rng)
    model = make_filter(TABLE_1_RESOURCES, np.full(5, 2.0), settings, rng)
    particles = start(model)
    errors, averager_errors = [], []
    for week, purchase in enumerate(bought):
        if week >= 100:
            errors.append(np.linalg.norm(model.predict(particles).mean(axis=0) - purchase))
            averager_errors.append(np.linalg.norm(bought[:week].mean(axis=0) - purchase))
        particles = model.observe(particles, purchase)

    appetite = particles.appetite(model.prior, settings).mean(axis=0)
    assert_allclose(utility_shares(appetite), TABLE_1_UTILITIES / 2.3, atol=0.05)
    assert appetite.sum() == pytest.approx(14, abs=1)
    assert np.mean(errors) < np.mean(averager_errors)


def test_a_hundred_ingredients_do_not_collapse_the_filter(rng):
    settings = Settings(memory=1, particles=96)
    resources, appetite = np.eye(100), np.linspace(0.1, 2, 100)
    bought, _ = simulate(resources, appetite, 60, settings, rng)
    model = make_filter(resources, np.ones(100), settings, rng)
    particles = start(model)
    for purchase in bought:
        particles = model.observe(particles, purchase)
    assert np.abs(particles.appetite(model.prior, settings).mean(axis=0) - appetite).mean() < 0.12
