"""The filter's pass along one household's history, from the start or from stored particles."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import gammaincc, logit, ndtr

from recommender.arrays import Floats, Ints
from recommender.household.kitchen import Kitchen
from recommender.household.particles import ParticleFilter, Particles
from recommender.household.process import least_appetite, update_stock
from recommender.household.settings import Settings
from recommender.household.tables import largest, locate, look_up
from recommender.stored import Stored, are_columns, have_shape

SERVINGS = np.arange(1.0, 8)[:, None]  # the forecast sums over plans of this many
STOCK_QUANTILES = 8
CERTAINTY = 0.999


@dataclass(frozen=True)
class Checkpoint(Stored):
    """The particles before a household's last week, which may yet change."""

    weeks_read: int
    fingerprint: Ints
    type_ids: Ints
    meal_ids: Ints
    stock: Floats
    eaten: Floats
    servings: Floats
    weeks: float

    def is_coherent(self) -> bool:
        particles, types = len(self.stock), len(self.type_ids)
        return (
            are_columns(self.type_ids)
            and are_columns(self.meal_ids)
            and have_shape((particles, types), self.stock, self.eaten)
            and have_shape((particles, types + len(self.meal_ids)), self.servings)
        )


@dataclass(frozen=True)
class Belief:
    """What the filter holds after `week` of the kitchen. Amounts are in lots."""

    kitchen: Kitchen
    week: int
    particles: Particles
    settings: Settings

    def appetite(self) -> Floats:
        """Servings in each of the household's periods. (particles, bundles)."""
        return self.particles.appetite(self.kitchen.priors[self.week], self.settings)

    @cached_property
    def use(self) -> Floats:
        """Lots eaten in a period. (particles, types)."""
        appetite, types = self.appetite(), len(self.kitchen.type_ids)
        in_meals = appetite[:, types:] @ self.kitchen.meals
        return self.settings.serving * (appetite[:, :types] + in_meals)

    def stock_on(self, day: int) -> Floats:
        """The plan is eaten over one period; then the household eats on. (particles, types)."""
        kitchen, particles, use = self.kitchen, self.particles, self.use
        shopped, period = kitchen.days[self.week], kitchen.periods[self.week]
        elapsed = max(0, day - shopped) / period
        uneaten = max(0, 1 - elapsed) * particles.eaten
        stock = update_stock(particles.stock, uneaten, max(0, elapsed - 1) * use)
        for type_id, said in zip(
            kitchen.corrections.type_ids, kitchen.corrections.days, strict=True
        ):
            if shopped <= said <= day:
                column = np.searchsorted(kitchen.type_ids, type_id)
                left = 1 - (day - said) / period * use[:, column]
                stock[:, column] = np.maximum(stock[:, column], left)
        return stock

    def chance_of_need(self, stock: Floats, periods: float = 1) -> Floats:
        """Pr(D | H): that what is wanted in this many periods exceeds the stock. (types,).

        It sums over plans instead of drawing them, which few particles would make noisy.
        """
        settings, spread = self.settings, self.particles.spread(self.settings)
        appetite = periods * self.use.mean(axis=0) / settings.serving
        at_least = gammaincc(appetite / spread, least_appetite(SERVINGS) / spread)
        exactly = -np.diff(at_least, axis=0, append=0)

        step = max(1, len(stock) // STOCK_QUANTILES)
        stocks = np.sort(stock, axis=0)[step // 2 :: step, None]
        noise = np.hypot(settings.need_noise, settings.purchase_noise)
        short = ndtr((1 - stocks / (SERVINGS * settings.serving)) / noise).mean(axis=0)
        short += settings.spoilage * (ndtr(1 / noise) - short)
        chance: Floats = (exactly * short).sum(axis=0)
        return chance.clip(1 - CERTAINTY, CERTAINTY)

    def evidence(self, day: int, type_ids: Ints) -> Floats:
        """The log odds that the filter adds to the plain frequency of each of these types."""
        chance = self.chance_of_need(self.stock_on(day))
        known = self.kitchen.known(self.week)
        added = known * (logit(chance) - logit(self.kitchen.frequency[self.week]))
        return look_up(self.kitchen.type_ids, added, type_ids, 0)

    def checkpoint(self) -> Checkpoint:
        kitchen, read = self.kitchen, self.week + 1
        return Checkpoint(
            read,
            kitchen.fingerprint(read),
            kitchen.type_ids,
            kitchen.meal_ids,
            **vars(self.particles),
        )


def track(
    kitchen: Kitchen,
    settings: Settings,
    rng: np.random.Generator,
    checkpoint: Checkpoint | None = None,
) -> Iterator[Belief]:
    """The belief after each week, from the checkpoint's on if that still fits the history."""
    belief = resume(kitchen, checkpoint, settings) if checkpoint else None
    if belief:
        yield belief
    particles = Particles.start(kitchen.members, settings)
    for week in range(belief.week + 1 if belief else 0, len(kitchen.days)):
        if belief:
            particles = replace(belief.particles, stock=belief.stock_on(kitchen.days[week]))
        belief = Belief(kitchen, week, observe(kitchen, week, particles, settings, rng), settings)
        yield belief


def resume(kitchen: Kitchen, checkpoint: Checkpoint, settings: Settings) -> Belief | None:
    """None if the weeks, types or bundles that the checkpoint read have changed since."""
    read = checkpoint.weeks_read
    if (
        read >= len(kitchen.days)
        or len(checkpoint.stock) != settings.particles
        or not np.array_equal(checkpoint.fingerprint, kitchen.fingerprint(read))
    ):
        return None
    types, types_kept = locate(kitchen.type_ids, checkpoint.type_ids)
    meals, meals_kept = locate(kitchen.meal_ids, checkpoint.meal_ids)
    particles = Particles.start(kitchen.members, settings)
    particles.stock[:, types] = checkpoint.stock[:, types_kept]
    particles.eaten[:, types] = checkpoint.eaten[:, types_kept]
    bundles = np.concatenate([types, len(kitchen.type_ids) + meals])
    particles.servings[:, bundles] = checkpoint.servings[:, np.append(types_kept, meals_kept)]
    return Belief(kitchen, read - 1, replace(particles, weeks=checkpoint.weeks), settings)


def observe(
    kitchen: Kitchen, week: int, before: Particles, settings: Settings, rng: np.random.Generator
) -> Particles:
    """One week. The filter samples the types bought most, lately; the rest count as eaten."""
    lots = kitchen.amounts[week] / kitchen.lots[week]
    # What is bought beyond the usual, above all on promotion, is stock and not appetite.
    bought = np.minimum(lots, np.where(kitchen.promoted[week], 1, settings.stocking_up))
    stock = before.stock * (1 - settings.spoilage)
    eaten = np.tile(bought, (settings.particles, 1))
    in_meals = np.where(kitchen.meals, bought, np.inf).min(axis=1, initial=np.inf)
    counted = np.append(bought - in_meals @ kitchen.meals, in_meals) / settings.serving
    servings = settings.memory * before.servings + counted

    if week >= len(kitchen.days) - settings.max_weeks and kitchen.known(week).any():
        types, bundles = sampled(kitchen, week, settings)
        members = kitchen.members[np.ix_(bundles, types)]
        last_bundle = members[::-1].argmax(axis=0)  # its meal, if it has one: they never overlap
        resources = settings.serving * members.astype(np.float64)
        model = ParticleFilter(resources, last_bundle, kitchen.priors[week, bundles], settings, rng)
        part = Particles(
            before.stock[:, types], eaten[:, types], before.servings[:, bundles], before.weeks
        )
        part = model.observe(part, bought[types])
        stock[:, types], eaten[:, types] = part.stock, part.eaten
        servings[:, bundles] = part.servings

    # The order shows appetite, but only what arrived can be eaten or kept.
    stock += kitchen.received[week] / kitchen.lots[week] - bought
    eaten = np.maximum(0, eaten + np.minimum(0, stock))
    return Particles(np.maximum(0, stock), eaten, servings, settings.memory * before.weeks + 1)


def sampled(kitchen: Kitchen, week: int, settings: Settings) -> tuple[Ints, Ints]:
    """The types that the filter takes in this week, and the bundles made of those alone."""
    known, meals = kitchen.known(week), kitchen.meals
    types = largest(kitchen.frequency[week] * known, min(settings.max_types, known.sum()))
    whole = (meals[:, types].sum(axis=1) == meals.sum(axis=1)) & (kitchen.meal_weeks <= week)
    return types, np.append(types, len(known) + np.flatnonzero(whole))
