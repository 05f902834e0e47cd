"""What a household's earlier orders and the population say of each product: the blend's input."""

from dataclasses import dataclass
from math import log, log1p

import numpy as np
from scipy.special import logit

from recommender.arrays import Floats, Ints, Mask
from recommender.household.kitchen import gaps_before
from recommender.household.population import SHRINKAGE, TREND_WEEKS, Population
from recommender.household.purchases import UNTYPED, Purchases, week_of
from recommender.household.settings import Settings
from recommender.household.tables import grid, largest, locate, look_up

SHORT_MEMORY, LONG_MEMORY = 0.55, 0.97
UNSOLD_DEMAND = 1e-4


@dataclass(frozen=True)
class Candidates:
    """The products that one order might hold."""

    columns: Ints  # in `Habits.product_ids`
    type_ids: Ints
    shares: Floats  # of the household's orders with that type, those that held the product
    log_odds: Floats  # by recency-weighted frequency alone
    features: Floats  # (candidates, features)


class Habits:
    """A household's orders as a table. Those that arrive on one day count as one.

    The columns are the products that it has bought, and the shop's best sellers.
    """

    def __init__(self, population: Population, lines: Purchases, settings: Settings) -> None:
        self.settings, self.sales = settings, population.sales
        sales = population.sales
        self.product_ids = np.union1d(lines.product_ids, sales.best_sellers)
        self.is_best_seller = np.zeros(len(self.product_ids), bool)
        self.is_best_seller[self.product_ids.searchsorted(sales.best_sellers)] = True
        self.days, rows = np.unique(lines.arrivals, return_inverse=True)
        columns = np.searchsorted(self.product_ids, lines.product_ids)
        shape = len(self.days), len(self.product_ids)
        self.packs = grid(rows, columns, lines.packs, shape)
        self.held = self.packs > 0
        promoted = grid(rows, columns, sales.promoted(lines, settings), shape) > 0
        self.weights = self.held * np.where(promoted, settings.promoted_weight, 1)

        self.type_ids = look_up(sales.ids, sales.type_ids, self.product_ids, UNTYPED).astype(int)
        self.type_ids[columns] = lines.type_ids
        # A product with no type is a group by itself.
        groups = np.where(self.type_ids == UNTYPED, -1 - np.arange(shape[1]), self.type_ids)
        self.groups = np.unique(groups, return_inverse=True)[1]
        self.group_held = grid(rows, self.groups[columns], lines.packs, shape) > 0

        self.sizes = self.held.sum(axis=1)
        self.places = Places(rows, columns, self.sizes)
        self.again = self.held & (self.held.cumsum(axis=0) > 1)
        self.novelties = self.sizes - self.again.sum(axis=1)
        self._read_others(population, columns[population.has_read(lines)])

    def _read_others(self, population: Population, counted: Ints) -> None:
        """The shop's counts less this household's, or training would see its own answers."""
        sales, ids = population.sales, self.product_ids
        own = np.bincount(counted, minlength=len(ids))
        positions, sold = locate(sales.ids, ids)
        totals = np.zeros((3, len(ids)))
        totals[:, sold] = [each[positions] for each in (sales.lines, sales.buyers, sales.repeaters)]
        lines, buyers, repeaters = np.maximum(0, totals - np.array([own, own > 0, own > 1]))
        types = population.types
        self.share = (lines + 1) / (sales.total_lines + 1)
        self.others = np.array(
            [
                np.log(self.share),
                (repeaters + 1) / (buyers + 3),
                np.log((lines + 4) / (buyers + 2)),
                look_up(types.ids, types.repeat_rates, self.type_ids, 1 / 3),
                np.log(look_up(types.ids, types.demand, self.type_ids, 0) + UNSOLD_DEMAND),
            ]
        )
        self.prior = np.minimum(0.5, self.share * sales.basket_size)
        self.weekly = np.zeros((2, len(sales.weekly_lines), len(ids)))
        self.weekly[0][:, sold] = sales.weekly_lines[:, positions]
        self.weekly[1][:, sold] = sales.weekly_promoted[:, positions]

    def candidates(self, order: int, day: int) -> Candidates:
        """For an order on `day` that follows the first `order` ones, of which there are some."""
        settings = self.settings
        read = slice(max(0, order - settings.max_orders), order)
        ages = np.arange(read.stop - read.start)[::-1]
        memories = np.array([SHORT_MEMORY, settings.habit_memory, LONG_MEMORY])
        recency = memories[:, None] ** ages
        evidence = recency.sum(axis=1, keepdims=True)

        counts = recency @ self.held[read]
        habitual = largest(counts[1] + counts[2], settings.max_products)
        is_candidate = self.is_best_seller.copy()
        is_candidate[habitual[counts[2, habitual] > 0]] = True
        [columns] = is_candidate.nonzero()
        counts, days = counts.take(columns, axis=1), self.days[read]
        held = self.held[read].take(columns, axis=1)
        group_held = self.group_held[read].take(self.groups[columns], axis=1)
        group_counts = recency @ group_held
        habit = recency[1] @ self.weights[read].take(columns, axis=1)
        prior = settings.habit_prior
        chance = (habit + prior * self.prior[columns]) / (evidence[1] + prior)

        shares = (counts[1] + 0.01) / (group_counts[1] + 0.2)

        mean = recency[1] / evidence[1]
        size = mean @ self.sizes[read]
        household = [
            log(order),
            log(size),
            log(self.sizes[order - 1]),
            mean @ self.novelties[read] / size,
            log1p(max(0, day - days[-1])),
            log(mean @ gaps_before(days)),
        ]
        timings = timing(np.concatenate([held, group_held], axis=1), days, day)
        features = [
            np.log((counts + 0.02) / (evidence + 1)),
            np.log((group_counts + 0.02) / (evidence + 1)),
            [shares, (counts[1] - habit) / (counts[1] + 0.5)],  # and how much of it was promoted
            self.places.earliness(read, recency[1], columns, counts[1]),
            timings[:, : len(columns)],
            timings[:, len(columns) :],
            self.others.take(columns, axis=1),
            self._trend(day, columns),
            np.array(household)[:, None].repeat(len(columns), axis=1),
        ]
        return Candidates(
            columns, self.type_ids[columns], shares, logit(chance), np.concatenate(features).T
        )

    def _trend(self, day: int, columns: Ints) -> Floats:
        """The shop's sales and promotions in the weeks before this day's. (3, columns)."""
        totals = self.sales.weekly_totals
        week = min(max(week_of(day) - self.sales.first_week, TREND_WEEKS), len(totals))
        weekly = self.weekly[:, week - TREND_WEEKS : week].take(columns, axis=2)
        (last, last_promoted), (lines, promoted) = weekly[:, -1], weekly.sum(axis=1)
        share, doubt = self.share[columns], SHRINKAGE / 2
        return np.array(
            [
                np.log((last + doubt) / (totals[week - 1] * share + doubt)),
                np.log((lines + doubt) / (totals[week - TREND_WEEKS : week].sum() * share + doubt)),
                last_promoted / (last + 1) - promoted / (lines + 1),
            ]
        )


class Places:
    """How many lines were added to each order before each of its products."""

    def __init__(self, rows: Ints, columns: Ints, sizes: Ints) -> None:
        """`rows` and `columns` give each line's order and product; `sizes` is (orders,)."""
        in_turn = rows.argsort(kind="stable")
        rows, columns = rows[in_turn], columns[in_turn]
        firsts = np.unique(rows * (columns.max() + 1) + columns, return_index=True)[1]
        self.rows, self.columns = rows[firsts], columns[firsts]
        places = firsts - rows.searchsorted(self.rows)
        self.measures = np.array(
            [(places + 0.5) / sizes[self.rows], np.log1p(places), 1 / (1 + places)]
        )

    def earliness(self, read: slice, recency: Floats, columns: Ints, counts: Floats) -> Floats:
        """What comes to mind first is bought again more often. (3, columns).

        The mean place as a share of the order, the mean log place, and a frequency that favours
        the first places. The means are shrunk toward a middling place.
        """
        held = slice(*self.rows.searchsorted([read.start, read.stop]))
        weighted = self.measures[:, held] * recency[self.rows[held] - read.start]
        shares, logs, firsts = (
            np.bincount(self.columns[held], each, columns[-1] + 1)[columns] for each in weighted
        )
        times, frequency = counts + 0.5, (firsts + 0.02) / (recency.sum() + 1)
        return np.array([(shares + 0.25) / times, (logs + 0.9) / times, np.log(frequency)])


def timing(held: Mask, days: Ints, day: int) -> Floats:
    """Time since each was bought, against its usual gap. (orders, columns) -> (6, columns)."""
    times = held.sum(axis=0)
    ever = times > 0
    first, since = held.argmax(axis=0), np.where(ever, held[::-1].argmax(axis=0), len(days))
    last_day = days[np.maximum(0, len(days) - 1 - since)]
    waited = np.log1p(np.maximum(0, day - last_day))
    gap = np.log1p((last_day - days[first]) / np.maximum(1, times - 1))
    return np.array(
        [
            ever,
            np.log1p(times),
            np.log1p(since),
            waited,
            (times > 1) * (waited - gap),
            times / (len(days) - first + 1),
        ]
    )
