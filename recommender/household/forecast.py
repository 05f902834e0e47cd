"""One household's next order: a calibrated probability and a quantity for each product."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.household.belief import Belief
from recommender.household.habits import Candidates, Habits
from recommender.household.kitchen import LEAST_DEMAND, WEEK, Kitchen, read_kitchen
from recommender.household.pantry import Pantry, read_pantry
from recommender.household.purchases import Corrections, Purchases
from recommender.household.settings import Method, Settings
from recommender.household.tables import largest, look_up, scale_odds
from recommender.household.tracking import Checkpoint, track
from recommender.household.training import ShopModel
from recommender.stored import Stored, are_columns

PACE_WEEKS = 12  # how far back a household's orders a week are counted


@dataclass(frozen=True)
class HouseholdFit(Stored):
    # The next order, likeliest first: the household's own products, and the shop's best sellers.
    product_ids: Ints
    product_type_ids: Ints
    probabilities: Floats
    quantities: Ints  # whole packs, if bought at all
    times_bought: Ints  # 0 for a best seller that it never bought
    last_days: Ints  # when last ordered, as `date.toordinal()`; 0 for never
    usual_gaps: Ints  # median days between its latest purchases; 0 for fewer than two

    # The rest of the catalogue.
    novelty: float  # how many other products the order is expected to hold
    type_ids: Ints  # sorted
    type_shares: Floats  # of that novelty; what is left follows the population's demand

    orders_a_week: float
    pantry: Pantry

    def is_coherent(self) -> bool:
        order = self.product_ids, self.product_type_ids, self.probabilities, self.quantities
        past = self.times_bought, self.last_days, self.usual_gaps
        return are_columns(*order, *past) and are_columns(self.type_ids, self.type_shares)

    def has_bought(self, product_id: int) -> bool:
        return bool(self.times_bought[self.product_ids == product_id].any())


def fit_household(
    shop: ShopModel,
    purchases: Purchases,
    today: int,
    settings: Settings,
    seed: int,
    corrections: Corrections | None = None,
    checkpoint: Checkpoint | None = None,
    received: Purchases | None = None,
) -> tuple[HouseholdFit | None, Checkpoint | None]:
    """Fit on one household's orders up to and including `today`, a `date.toordinal()`.

    Preference is learned from `purchases`, and stock from `received`: the same orders as they
    arrived, by default in full.

    There is no fit without an order. The checkpoint lets the next fit skip the weeks read here.
    """
    if (purchases.household_ids != purchases.household_ids[:1]).any():
        raise ValueError("These purchases belong to more than one household.")
    lines = purchases.until(today)
    if not len(lines):
        return None, None
    corrections = (corrections or Corrections()).until(today)
    if received is not None:
        received = received.until(today)
    kitchen = read_kitchen(shop.population, lines, corrections, settings, received)
    beliefs: deque[Belief] = deque(maxlen=2)
    if settings.method is not Method.WITHOUT_FILTER:
        beliefs.extend(track(kitchen, settings, np.random.default_rng(seed), checkpoint))
    belief = beliefs[-1] if beliefs else None

    habits = Habits(shop.population, lines, settings)
    day = next_order_day(kitchen, today)
    candidates = habits.candidates(len(habits.days), day)
    odds = correction_odds(kitchen, today, settings)
    probabilities = scale_odds(
        predict(shop, candidates, belief, day),
        look_up(kitchen.type_ids, odds, candidates.type_ids, 1),
    )

    likeliest = largest(probabilities, len(probabilities))
    columns = candidates.columns[likeliest]
    last_days = np.zeros(len(habits.product_ids), np.int64)
    np.maximum.at(last_days, np.searchsorted(habits.product_ids, lines.product_ids), lines.days)
    frequency = kitchen.frequency[-1]
    arrived = lines if received is None else received
    pantry = read_pantry(belief, lines, arrived, today) if belief else Pantry.unknown(today)
    fit = HouseholdFit(
        product_ids=habits.product_ids[columns],
        product_type_ids=candidates.type_ids[likeliest],
        probabilities=probabilities[likeliest],
        quantities=usual_packs(habits, columns),
        times_bought=habits.held[:, columns].sum(axis=0),
        last_days=last_days[columns],
        usual_gaps=usual_gaps(habits, columns),
        novelty=expected_novelty(habits, columns),
        type_ids=kitchen.type_ids,
        type_shares=settings.own_type_share * frequency / frequency.sum(),
        orders_a_week=orders_a_week(habits.days, today),
        pantry=pantry,
    )
    return fit, Checkpoint.of(beliefs[0]) if len(beliefs) > 1 else None


def predict(shop: ShopModel, candidates: Candidates, belief: Belief | None, day: int) -> Floats:
    if belief and belief.settings.method is Method.FILTER_ALONE:
        chances = belief.chance_of_need(belief.stock_on(day))
        of_type = look_up(belief.kitchen.type_ids, chances, candidates.type_ids, LEAST_DEMAND)
        return of_type * candidates.shares
    type_ids = candidates.type_ids
    evidence = belief.evidence(day, type_ids) if belief else np.zeros(len(type_ids))
    return shop.blend.predict(candidates.log_odds, evidence, candidates.features)


def next_order_day(kitchen: Kitchen, today: int) -> int:
    """Today, unless an order has just come or is on its way: then one period after that."""
    last = int(kitchen.days[-1])
    return today if today > last else last + round(kitchen.periods[-1])


def correction_odds(kitchen: Kitchen, today: int, settings: Settings) -> Floats:
    """The shopper's word outranks the blend, and fades over the type's usual gap. (types,)."""
    odds = np.ones(len(kitchen.type_ids))
    columns = np.searchsorted(kitchen.type_ids, kitchen.corrections.type_ids)
    for column, said in zip(columns, kitchen.corrections.days, strict=True):
        if said >= kitchen.days[kitchen.amounts[:, column] > 0][-1]:
            gap = kitchen.periods[-1] / kitchen.frequency[-1, column]
            left = max(0, 1 - ((today - said) / gap) ** 2)
            odds[column] = min(odds[column], settings.correction_odds**left)
    return odds


def usual_packs(habits: Habits, columns: Ints) -> Ints:
    """The weighted median, which one big purchase or a promotion's spike does not move."""
    packs = habits.packs[:, columns]
    recency = habits.settings.habit_memory ** np.arange(len(packs))[::-1, None]
    order = np.argsort(packs, axis=0)
    weights = np.take_along_axis(recency * habits.weights[:, columns], order, 0).cumsum(axis=0)
    across = np.arange(len(columns))
    middle = order[(weights >= weights[-1] / 2).argmax(axis=0), across]
    return np.asarray(np.maximum(1, np.rint(packs[middle, across])), np.int64)


def usual_gaps(habits: Habits, columns: Ints) -> Ints:
    read = slice(-habits.settings.max_orders, None)
    products, orders = np.nonzero(habits.held[read, columns].T)
    again = products[1:] == products[:-1]
    gaps, products = np.diff(habits.days[read][orders])[again], products[1:][again]
    repeated, counts = np.unique(products, return_counts=True)
    usual = np.zeros(len(columns), np.int64)
    usual[repeated] = gaps[np.lexsort((gaps, products))][counts.cumsum() - counts + counts // 2]
    return usual


def expected_novelty(habits: Habits, columns: Ints) -> float:
    """The recent mean of products in an order that were new, or are not among `columns`."""
    recency = habits.settings.habit_memory ** np.arange(len(habits.days))[::-1]
    others = habits.sizes - habits.again[:, columns].sum(axis=1).astype(np.float64)
    others[0] /= 2  # all of a first order is new, which says little of the second
    return float((recency @ others + 1) / (recency.sum() + 1))


def orders_a_week(days: Ints, today: int) -> float:
    span = min(max(today - days[0] + WEEK, WEEK), PACE_WEEKS * WEEK)
    return float(WEEK * np.count_nonzero(days > today - PACE_WEEKS * WEEK) / span)
