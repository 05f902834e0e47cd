"""The filter's pass along one household's history, from the start or from stored particles."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.household.belief import Belief
from recommender.household.kitchen import Kitchen
from recommender.household.particles import ParticleFilter, Particles
from recommender.household.settings import Settings
from recommender.household.tables import largest, locate
from recommender.stored import Stored, are_columns, have_shape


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

    @classmethod
    def of(cls, belief: Belief) -> "Checkpoint":
        kitchen, read = belief.kitchen, belief.week + 1
        particles = vars(belief.particles.as_many_as(belief.settings.particles))
        return cls(read, kitchen.fingerprint(read), kitchen.type_ids, kitchen.meal_ids, **particles)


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
    tracker = Tracker(kitchen, settings, rng)
    # Until a week is sampled all particles are alike, and one stands for them.
    before = Particles.start(kitchen.members, 1)
    for week in range(belief.week + 1 if belief else 0, len(kitchen.days)):
        if belief:
            last, stock = belief.particles, belief.stock_on(int(kitchen.days[week]))
            before = Particles(stock, last.eaten, last.servings, last.weeks)
        belief = Belief(kitchen, week, tracker.observe(week, before), settings)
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
    particles = Particles.start(kitchen.members, settings.particles)
    particles.stock[:, types] = checkpoint.stock[:, types_kept]
    particles.eaten[:, types] = checkpoint.eaten[:, types_kept]
    bundles = np.concatenate([types, len(kitchen.type_ids) + meals])
    particles.servings[:, bundles] = checkpoint.servings[:, np.append(types_kept, meals_kept)]
    return Belief(kitchen, read - 1, replace(particles, weeks=checkpoint.weeks), settings)


class Tracker:
    """The filter samples the types bought most, lately; the rest count as eaten."""

    def __init__(self, kitchen: Kitchen, settings: Settings, rng: np.random.Generator) -> None:
        self.kitchen, self.settings, self.rng = kitchen, settings, rng
        lots = kitchen.lots[:-1]
        # What is bought beyond the usual, above all on promotion, is stock and not appetite.
        usual = np.where(kitchen.promoted, 1, settings.stocking_up)
        self.bought = np.minimum(kitchen.amounts / lots, usual)
        # The order shows appetite, but only what arrived can be eaten or kept.
        self.surplus = kitchen.received / lots - self.bought

        meals, types = kitchen.meals.nonzero()
        starts = np.searchsorted(meals, np.arange(len(kitchen.meals)))
        in_meals = np.minimum.reduceat(self.bought[:, types], starts, axis=1)
        alone = self.bought - in_meals @ kitchen.meals
        self.counted = np.concatenate([alone, in_meals], axis=1) / settings.serving

    def observe(self, week: int, before: Particles) -> Particles:
        kitchen, settings = self.kitchen, self.settings
        is_sampled = week >= len(kitchen.days) - settings.max_weeks and kitchen.known[week].any()
        if is_sampled:
            before = before.as_many_as(settings.particles)
        stock = before.stock * (1 - settings.spoilage)
        eaten = self.bought[week : week + 1].repeat(len(stock), axis=0)
        servings = settings.memory * before.servings + self.counted[week]

        if is_sampled:
            types, bundles = self._sampled(week)
            model = self._filter(week, types, bundles)
            part = model.observe(before.only(types, bundles), self.bought[week, types])
            stock[:, types], eaten[:, types] = part.stock, part.eaten
            servings[:, bundles] = part.servings

        stock += self.surplus[week]
        eaten = np.maximum(0, eaten + np.minimum(0, stock))
        return Particles(np.maximum(0, stock), eaten, servings, settings.memory * before.weeks + 1)

    def _sampled(self, week: int) -> tuple[Ints, Ints]:
        """The types that the filter takes in this week, and the bundles made of those alone."""
        kitchen, known = self.kitchen, self.kitchen.known[week]
        count = min(self.settings.max_types, int(np.count_nonzero(known)))
        types = largest(kitchen.frequency[week] * known, count)
        left_out = np.ones(len(known), bool)
        left_out[types] = False
        [meals] = (~(kitchen.meals @ left_out) & (kitchen.meal_weeks <= week)).nonzero()
        return types, np.concatenate([types, len(known) + meals])

    def _filter(self, week: int, types: Ints, bundles: Ints) -> ParticleFilter:
        members = self.kitchen.members.take(bundles, axis=0).take(types, axis=1)
        last_bundle = members[::-1].argmax(axis=0)  # its meal, if it has one: they never overlap
        blocks = (np.bincount(last_bundle) > 0).cumsum()[last_bundle] - 1
        resources = self.settings.serving * members.astype(np.float64)
        prior = self.kitchen.priors[week, bundles]
        return ParticleFilter(resources, blocks, prior, self.settings, self.rng)
