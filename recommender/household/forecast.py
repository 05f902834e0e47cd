"""One household's next order: the filter's demand per type, spread over the type's products."""

from dataclasses import dataclass

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.household.pantry import track_pantry
from recommender.household.population import ShopModel
from recommender.household.process import utility_shares
from recommender.household.purchases import Purchases, week_of
from recommender.household.settings import Settings
from recommender.household.tables import Stored, largest, tabulate


@dataclass(frozen=True)
class HouseholdFit(Stored):
    # The next order, likeliest first; only products that the household has bought.
    product_ids: Ints
    probabilities: Floats
    quantities: Ints  # whole packs, if bought at all

    # Every type that it has bought, by id.
    type_ids: Ints
    type_probabilities: Floats
    type_novelty: Floats  # the demand for the type that is left to the population's choice
    population_weight: float  # what the population's demand still counts for, in every type

    # The types that the filter tracks, by id.
    stock_type_ids: Ints
    stock: Floats  # packs expected to be left when the next order is placed
    bundle_resources: Floats  # R: (bundles, tracked types), in packs a serving
    bundle_utilities: Floats  # u, summing to one
    bundle_servings: Floats  # a week; their sum is N


def fit_household(
    shop: ShopModel, purchases: Purchases, today: int, settings: Settings, seed: int
) -> HouseholdFit:
    """Fit on one household's orders up to and including `today`, a `date.toordinal()`."""
    if len(np.unique(purchases.household_ids)) > 1:
        raise ValueError("These purchases belong to more than one household.")
    lines = purchases.until(today)
    weeks, type_ids, table = tabulate(week_of(lines.days), lines.type_ids, lines.packs)
    packs = table.toarray()
    recency = settings.memory ** np.arange(len(weeks), dtype=np.float64)[::-1]
    type_weeks = recency @ (packs > 0)
    evidence = settings.prior_weeks + recency.sum()

    recent = slice(-settings.max_weeks, None)
    candidates = np.flatnonzero(packs[recent].any(axis=0))
    tracked = np.sort(candidates[largest(type_weeks[candidates], settings.max_types)])
    idle_weeks = np.maximum(0, np.diff(weeks, append=week_of(today)) - 1)
    rng = np.random.default_rng(seed)
    pantry = track_pantry(
        shop, type_ids[tracked], packs[recent, tracked], idle_weeks[recent], settings, rng
    )
    type_probabilities = type_weeks / evidence  # plain frequency, for types too rare to track
    type_probabilities[tracked] = pantry.probability

    per_week_bought = type_probabilities / (type_weeks + settings.novelty)
    product_ids, product_types, product_weeks, quantities = product_habits(lines, weeks, recency)
    probabilities = product_weeks * per_week_bought[np.searchsorted(type_ids, product_types)]
    likeliest = largest(probabilities, settings.max_products)
    return HouseholdFit(
        product_ids=product_ids[likeliest],
        probabilities=probabilities[likeliest],
        quantities=quantities[likeliest],
        type_ids=type_ids,
        type_probabilities=type_probabilities,
        type_novelty=settings.novelty * per_week_bought,
        population_weight=float(settings.prior_weeks / evidence),
        stock_type_ids=type_ids[tracked],
        stock=pantry.stock,
        bundle_resources=pantry.resources,
        bundle_utilities=utility_shares(pantry.appetite),
        bundle_servings=pantry.appetite,
    )


def product_habits(
    lines: Purchases, weeks: Ints, recency: Floats
) -> tuple[Ints, Ints, Floats, Ints]:
    """Per product bought: its id, its type, the weighted weeks that held it, and its usual packs.

    A week's orders share the week's weight, since the forecast is for one order.
    """
    _, product_ids, packs = tabulate(lines.order_ids, lines.product_ids, lines.packs)
    _, line_of_order = np.unique(lines.order_ids, return_index=True)
    _, line_of_product = np.unique(lines.product_ids, return_index=True)
    week = np.searchsorted(weeks, week_of(lines.days[line_of_order]))
    weights = recency[week] / np.bincount(week)[week]
    product_weeks = np.asarray(weights @ packs.sign())
    quantities = np.maximum(1, np.rint(weights @ packs / product_weeks)).astype(np.int64)
    return product_ids, lines.type_ids[line_of_product], product_weeks, quantities
