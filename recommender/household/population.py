"""What the whole shop's orders say of products and types: the priors of every household."""

from dataclasses import dataclass

import numpy as np

from recommender.arrays import Floats, Ints, Mask, Narrow
from recommender.household.bundles import NO_COLUMN, discover_bundles
from recommender.household.purchases import UNTYPED, Purchases, week_of
from recommender.household.settings import Settings
from recommender.household.tables import Table, grid, largest, locate, look_up, tabulate
from recommender.stored import Stored, are_columns, have_rows, have_shape

TREND_WEEKS = 3
# Sales that a ratio of counts is shrunk by, toward no effect.
SHRINKAGE = 10


@dataclass(frozen=True)
class Sales(Stored):
    """A basket is all that one household ordered in one week. Arrays are (products,)."""

    ids: Ints  # sorted
    type_ids: Ints
    demand: Floats  # the share of baskets that hold the product, recent ones counting more
    best_sellers: Ints  # the ids of most demand
    usual_prices: Floats  # NaN where unknown
    lines: Floats
    buyers: Floats  # households
    repeaters: Floats  # households that bought it again
    first_week: int
    weekly_lines: Narrow  # (weeks, products), for the latest weeks
    weekly_promoted: Narrow  # the same, of promoted lines
    weekly_totals: Floats  # (weeks,): lines of all products
    total_lines: int
    basket_size: float  # mean lines

    MAY_HOLD_NAN = ("usual_prices",)

    def is_coherent(self) -> bool:
        by_product = self.type_ids, self.demand, self.usual_prices, self.lines, self.buyers
        weekly = len(self.weekly_totals), len(self.ids)
        return (
            are_columns(self.ids, self.repeaters, *by_product)
            and are_columns(self.best_sellers)
            and are_columns(self.weekly_totals)
            and have_shape(weekly, self.weekly_lines, self.weekly_promoted)
        )

    def promoted(self, purchases: Purchases, settings: Settings) -> Mask:
        usual = look_up(self.ids, self.usual_prices, purchases.product_ids, np.nan)
        return was_promoted(purchases, usual, settings)


@dataclass(frozen=True)
class Types(Stored):
    """Arrays are (types,) unless they say otherwise."""

    ids: Ints  # sorted
    demand: Floats  # the share of baskets that hold the type, recent ones counting more
    lots: Floats  # the usual amount in such a basket, in the type's usual packs
    repeat_rates: Floats  # the share of its buyers that bought it again
    rival_odds: Floats  # what one of its products in the cart does to the odds of the others
    complement_ids: Ints  # (types, complements)
    complement_odds: Floats  # the same shape: what the type in the cart does to their odds
    bundle_ids: Ints  # (bundles, bundle_size), padded with UNTYPED
    bundle_demand: Floats  # (bundles,): the share of baskets that hold it beyond chance

    def is_coherent(self) -> bool:
        return (
            are_columns(self.ids, self.demand, self.lots, self.repeat_rates, self.rival_odds)
            and have_rows(len(self.ids), self.complement_ids, self.complement_odds)
            and are_columns(self.bundle_demand)
            and have_rows(len(self.bundle_demand), self.bundle_ids)
        )


@dataclass(frozen=True)
class Population(Stored):
    day: int  # the last day whose orders it read
    household_ids: Ints  # sorted: those whose orders it read
    sales: Sales
    types: Types
    promotion_odds: float  # what a promotion does to a product's odds

    def is_coherent(self) -> bool:
        return are_columns(self.household_ids)

    def has_read(self, lines: Purchases) -> Mask:
        return (lines.days <= self.day) & locate(self.household_ids, lines.household_ids)[1]


def fit_population(lines: Purchases, today: int, settings: Settings) -> Population:
    weeks = week_of(lines.days)
    span = lines.household_ids.max(initial=0) + 1
    keys, baskets = np.unique(weeks * span + lines.household_ids, return_inverse=True)
    recency = settings.population_memory ** (weeks.max(initial=0) - keys // span)
    recency /= recency.sum()
    sales = count_sales(lines, baskets, recency, settings)
    types = count_types(lines, baskets, recency, settings)
    households = np.unique(keys % span)
    return Population(today, households, sales, types, promotion_odds(sales, settings))


def was_promoted(lines: Purchases, usual_prices: Floats, settings: Settings) -> Mask:
    return lines.discounted | (lines.prices < settings.promoted_price * usual_prices)


def count_sales(lines: Purchases, baskets: Ints, recency: Floats, settings: Settings) -> Sales:
    _, ids, packs = tabulate(baskets, lines.product_ids, lines.packs)
    columns = np.searchsorted(ids, lines.product_ids)
    demand = np.asarray(recency @ packs.sign())
    times = tabulate(lines.household_ids, columns, np.ones(len(lines)))[2]
    prices = usual_prices(columns, lines.prices, len(ids))

    weeks = week_of(lines.days)
    shape = settings.training_weeks + TREND_WEEKS, len(ids)
    first_week = int(weeks.max(initial=0)) + 1 - shape[0]
    recent = weeks >= first_week
    cells = weeks[recent] - first_week, columns[recent]
    weekly_lines = grid(*cells, recent[recent], shape)
    weekly_promoted = grid(*cells, was_promoted(lines, prices[columns], settings)[recent], shape)
    narrow = np.min_scalar_type(int(weekly_lines.max(initial=0)))
    type_ids = np.zeros_like(ids)
    type_ids[columns] = lines.type_ids
    return Sales(
        ids=ids,
        type_ids=type_ids,
        demand=demand,
        best_sellers=ids[largest(demand, settings.best_sellers)],
        usual_prices=prices,
        lines=times.sum(axis=0),
        buyers=times.sign().sum(axis=0),
        repeaters=(times > 1).sum(axis=0).astype(np.float64),
        first_week=first_week,
        weekly_lines=weekly_lines.astype(narrow),
        weekly_promoted=weekly_promoted.astype(narrow),
        weekly_totals=weekly_lines.sum(axis=1),
        total_lines=len(lines),
        basket_size=len(lines) / max(1, len(recency)),
    )


def usual_prices(columns: Ints, prices: Floats, count: int) -> Floats:
    """The upper quartile of what was paid: some products sell mostly on promotion."""
    known = np.isfinite(prices)
    columns, prices = columns[known], prices[known]
    sold, lines = np.unique(columns, return_counts=True)
    usual = np.full(count, np.nan)
    usual[sold] = prices[np.lexsort((prices, columns))][lines.cumsum() - lines + lines * 3 // 4]
    return usual


def promotion_odds(sales: Sales, settings: Settings) -> float:
    """Sales in a product's promoted weeks over those in its others (Mantel-Haenszel)."""
    promoted = sales.weekly_promoted > sales.weekly_lines / 2
    plain = (sales.weekly_lines > 0) & ~promoted
    # A week with no sale shows no price, so only steady sellers can be compared fairly.
    steady = (sales.weekly_lines > 0).sum(axis=0) >= np.count_nonzero(sales.weekly_totals)
    weights = steady / len(sales.weekly_lines)
    gained = weights @ ((sales.weekly_lines * promoted).sum(axis=0) * plain.sum(axis=0))
    usual = weights @ ((sales.weekly_lines * plain).sum(axis=0) * promoted.sum(axis=0))
    return max(1.0, float((gained + SHRINKAGE * settings.promotion_lift) / (usual + SHRINKAGE)))


def count_types(lines: Purchases, baskets: Ints, recency: Floats, settings: Settings) -> Types:
    typed = lines.type_ids != UNTYPED
    lines, baskets = lines[typed], baskets[typed]
    rows, ids, amounts = tabulate(baskets, lines.type_ids, lines.packs * lines.sizes)
    holds = amounts.sign()
    held: Floats = holds.sum(axis=0)
    products = tabulate(baskets, lines.type_ids, np.ones(len(lines)))[2]
    households = lines.household_ids[np.unique(baskets, return_index=True)[1]]
    times = tabulate(households, np.arange(len(rows)), np.ones(len(rows)))[2] @ holds

    bundles, bundle_demand = discover_bundles(holds[-settings.aspect_baskets :], settings)
    partners, partner_odds = complements(holds, settings)
    return Types(
        ids=ids,
        demand=np.asarray(recency[rows] @ holds),
        lots=np.exp(np.bincount(amounts.indices, np.log(amounts.data), len(ids)) / held),
        repeat_rates=((times > 1).sum(axis=0) + 1) / (times.sign().sum(axis=0) + 3),
        rival_odds=((products > 1).sum(axis=0) + 1) / (held + 3),
        complement_ids=ids[partners],
        complement_odds=partner_odds,
        bundle_ids=np.where(bundles == NO_COLUMN, UNTYPED, ids[bundles]),
        bundle_demand=bundle_demand,
    )


def complements(baskets: Table, settings: Settings) -> tuple[Ints, Floats]:
    """For each type, those most often with it beyond chance, and their damped lift.

    Chance allows for basket sizes, or everything would go with everything in the big baskets.
    Both results are (types, complements), and a spare place has a lift of 1.
    """
    sizes: Floats = baskets.sum(axis=1)
    held: Floats = baskets.sum(axis=0)
    company = np.asarray((sizes - 1) @ baskets)
    pairs = (baskets.T @ baskets).tocoo()
    first, second = pairs.coords
    by_chance = company[first] * held[second] / (held.sum() - held[first] + 1)
    lifts = (pairs.data + SHRINKAGE) / (by_chance + SHRINKAGE)
    strength = np.where(first == second, 0, pairs.data * np.log(lifts))

    order = np.lexsort((-strength, first))
    places = np.arange(len(order)) - np.searchsorted(first[order], first[order])
    kept = (places < settings.complements) & (strength[order] > 0)
    cells = first[order][kept], places[kept]
    partners = np.zeros((len(held), settings.complements), np.int64)
    odds = np.ones(partners.shape)
    partners[cells] = second[order][kept]
    odds[cells] = lifts[order][kept] ** settings.complement_power
    return partners, odds
