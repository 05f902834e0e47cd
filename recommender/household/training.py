"""The shop-wide fit: the population, then the blend, learned from the shop's latest orders."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest

import numpy as np

from recommender.household.blend import Blend, Examples, fit_blend
from recommender.household.habits import Habits
from recommender.household.kitchen import read_kitchen
from recommender.household.population import Population, fit_population
from recommender.household.purchases import Corrections, Purchases, week_of
from recommender.household.settings import Method, Settings
from recommender.household.tracking import track
from recommender.stored import Stored


@dataclass(frozen=True)
class ShopModel(Stored):
    population: Population
    blend: Blend


def fit_shop(purchases: Purchases, today: int, settings: Settings) -> ShopModel:
    """Fit on the orders up to and including `today`, a `date.toordinal()`."""
    lines = purchases.until(today)
    population = fit_population(lines, today, settings)
    return ShopModel(population, learn_blend(population, lines, settings))


def learn_blend(population: Population, lines: Purchases, settings: Settings) -> Blend:
    if settings.method is Method.FILTER_ALONE:
        return Blend.unlearned(settings)
    orders = list(sample_orders(population, lines, settings))
    if len(orders) < settings.min_training_orders:
        return Blend.unlearned(settings)
    columns = zip(*(vars(order).values() for order in orders), strict=True)
    return fit_blend(Examples(*map(np.concatenate, columns)), settings)


def sample_orders(
    population: Population, lines: Purchases, settings: Settings
) -> Iterator[Examples]:
    """The latest orders of a sample of households."""
    rng = np.random.default_rng(0)
    since = int(week_of(lines.days.max(initial=0))) - settings.training_weeks
    active = np.unique(lines.household_ids[week_of(lines.days) > since])
    drawn = rng.permutation(active)[: settings.training_households]
    for _, own in lines[np.isin(lines.household_ids, drawn)].by_household():
        yield from past_orders(population, own, since, settings, rng)


def past_orders(
    population: Population,
    lines: Purchases,
    since: int,
    settings: Settings,
    rng: np.random.Generator,
) -> Iterator[Examples]:
    """The first order of each week after `since`, as it would have been forecast on its day."""
    habits = Habits(population, lines, settings)
    weeks, firsts = np.unique(week_of(habits.days), return_index=True)
    wanted = np.flatnonzero(weeks[1:] > since)
    beliefs = []
    if settings.method is Method.BLEND:
        kitchen = read_kitchen(population, lines, Corrections(), settings)
        passed = islice(track(kitchen, settings, rng), len(weeks) - 1)
        beliefs = list(deque(passed, len(wanted)))
    for order, belief in zip_longest(firsts[wanted + 1], beliefs):
        day = int(habits.days[order])
        candidates = habits.candidates(order, day)
        bought = habits.held[order, candidates.columns]
        evidence = belief.evidence(day, candidates.type_ids) if belief else np.zeros(len(bought))
        kept = bought | (rng.random(len(bought)) < settings.miss_sampling)
        # A frequent shopper gives more rows, but should not drown the others.
        weights = np.where(bought, 1, 1 / settings.miss_sampling) / np.sqrt(len(wanted))
        yield Examples(candidates.log_odds, evidence, candidates.features, bought, weights)[kept]
