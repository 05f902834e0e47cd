"""One real household in the filter's terms: types are its ingredients, and lots its unit.

A lot is the household's usual purchase of a type. Everything in row w is known by the end of
week w, so a pass along the history never looks ahead.
"""

import hashlib
from dataclasses import dataclass

import numpy as np

from recommender.arrays import Floats, Ints, Mask
from recommender.household.population import Population
from recommender.household.purchases import UNTYPED, Corrections, Purchases, week_of
from recommender.household.settings import Settings
from recommender.household.tables import grid, locate, look_up, running_sum

LEAST_DEMAND = 0.01  # for a type that the shop has hardly sold, or not yet
MOST_DEMAND = 0.9
WEEK = 7


@dataclass(frozen=True)
class Kitchen:
    """Its weeks are those with a delivery. Its bundles are each type alone, then the meals."""

    type_ids: Ints  # (types,), sorted
    days: Ints  # (weeks,): of the week's last delivery
    periods: Floats  # (weeks,): the days that the household usually shops for
    amounts: Floats  # (weeks, types): what was ordered, in the type's usual packs
    received: Floats  # the same, of what arrived
    promoted: Mask  # (weeks, types)
    known: Mask  # (weeks, types): bought by the end of the week
    lots: Floats  # (weeks + 1, types): the size of a lot before each week, and after the last
    frequency: Floats  # (weeks, types): the share of weeks that held the type, shrunk
    meal_ids: Ints  # (meals,): the first type of each
    meal_weeks: Ints  # (meals,): when it was first bought whole
    members: Mask  # (bundles, types)
    priors: Floats  # (weeks, bundles): the population's appetite; none for a meal not yet bought
    corrections: Corrections

    @property
    def meals(self) -> Mask:
        return self.members[len(self.type_ids) :]

    def fingerprint(self, weeks: int) -> Ints:
        """Of all that the filter reads of the household in its first weeks."""
        rows, columns = np.nonzero(self.amounts[:weeks])
        differing, types = np.nonzero(self.received[:weeks] != self.amounts[:weeks])
        meals, members = np.nonzero(self.meals[self.meal_weeks < weeks])
        corrections = self.corrections.until(self.days[:weeks].max(initial=0))
        read = (
            *(self.days[rows], self.type_ids[columns], meals, self.type_ids[members]),
            *(self.amounts[rows, columns], self.promoted[rows, columns]),
            *(self.days[differing], self.type_ids[types], self.received[differing, types]),
            *(corrections.days, corrections.type_ids),
        )
        return np.frombuffer(hashlib.sha256(np.concatenate(read).tobytes()).digest(), np.int64)


def read_kitchen(
    population: Population,
    lines: Purchases,
    corrections: Corrections,
    settings: Settings,
    received: Purchases | None = None,
) -> Kitchen:
    """`received` is what arrived of the same orders, if that differs from `lines`."""
    types = population.types
    weeks, rows = np.unique(week_of(lines.arrivals), return_inverse=True)
    days = np.zeros(len(weeks), np.int64)
    np.maximum.at(days, rows, lines.arrivals)
    typed = lines.type_ids != UNTYPED
    rows, lines = rows[typed], lines[typed]
    type_ids, columns = np.unique(lines.type_ids, return_inverse=True)
    shape = len(weeks), len(type_ids)
    amounts = grid(rows, columns, lines.packs * lines.sizes, shape)
    promoted = grid(rows, columns, population.sales.promoted(lines, settings), shape) > 0
    held = amounts > 0

    # Never certain, even if every basket of a young shop held the type.
    demand = np.clip(look_up(types.ids, types.demand, type_ids, 0), LEAST_DEMAND, MOST_DEMAND)
    evidence = settings.prior_weeks + (settings.memory ** np.arange(len(weeks))).cumsum()[:, None]
    frequency = (settings.prior_weeks * demand + running_sum(held, settings.memory)) / evidence

    meals = (types.bundle_ids[:, :, None] == type_ids).any(axis=1)
    whole = held.astype(np.float64) @ meals.T == (types.bundle_ids != UNTYPED).sum(axis=1)
    cooked = np.flatnonzero(whole.any(axis=0))
    cooked = cooked[np.argsort(types.bundle_ids[cooked, 0])]
    meal_weeks = (whole[:, cooked].cumsum(axis=0) == 0).sum(axis=0)
    in_meals = types.bundle_demand[cooked] * (np.arange(len(weeks))[:, None] >= meal_weeks)
    alone = np.maximum(demand - in_meals @ meals[cooked], LEAST_DEMAND)
    known = locate(type_ids, corrections.type_ids)[1]
    return Kitchen(
        type_ids=type_ids,
        days=days,
        periods=usual_periods(days, settings),
        amounts=amounts,
        received=amounts if received is None else weekly_amounts(received, weeks, type_ids),
        promoted=promoted,
        known=np.logical_or.accumulate(held),
        lots=usual_lots(amounts, promoted, look_up(types.ids, types.lots, type_ids, 1), settings),
        frequency=frequency,
        meal_ids=types.bundle_ids[cooked, 0],
        meal_weeks=meal_weeks,
        members=np.vstack([np.eye(len(type_ids), dtype=bool), meals[cooked]]),
        priors=np.hstack([alone, in_meals]) / settings.serving,
        corrections=Corrections(corrections.type_ids[known], corrections.days[known]),
    )


def weekly_amounts(lines: Purchases, weeks: Ints, type_ids: Ints) -> Floats:
    """In each type's usual packs. Lines of other types are left out. (weeks, types)."""
    columns, listed = locate(type_ids, lines.type_ids)
    rows = np.searchsorted(weeks, week_of(lines.arrivals[listed]))
    return grid(rows, columns, (lines.packs * lines.sizes)[listed], (len(weeks), len(type_ids)))


def usual_lots(amounts: Floats, promoted: Mask, shop_lots: Floats, settings: Settings) -> Floats:
    """A running geometric mean of each type's purchases, which starts from the population's."""
    weights = (amounts > 0) * np.where(promoted, settings.promoted_weight, 1)
    steps = weights * np.maximum(1 - settings.habit_memory, 1 / (1 + weights.cumsum(axis=0)))
    seen, logs = np.log(np.where(amounts > 0, amounts, 1)), [np.log(shop_lots)]
    for step, amount in zip(steps, seen, strict=True):
        logs.append(logs[-1] + step * (amount - logs[-1]))
    return np.asarray(np.exp(logs))


def usual_periods(days: Ints, settings: Settings) -> Floats:
    """The paper's "week" for this household: its mean gap so far, from a week to five."""
    gaps, memory = gaps_before(days).clip(WEEK, 5 * WEEK), settings.habit_memory
    return np.asarray(running_sum(gaps, memory) / (memory ** np.arange(len(gaps))).cumsum())


def gaps_before(days: Ints) -> Ints:
    """The days since the one before; a week for the first."""
    return np.concatenate([[WEEK], days[1:] - days[:-1]])
