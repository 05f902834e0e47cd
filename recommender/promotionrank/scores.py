"""Phase 3: rank score calculation."""

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.promotionrank.copurchases import CoPurchases
from recommender.promotionrank.pool import Pool
from recommender.promotionrank.settings import DEFAULTS, PromotionRankSettings


def interest(
    types: Ints, co_purchases: CoPurchases, settings: PromotionRankSettings = DEFAULTS
) -> Floats:
    """Equation 9: each type's highest lift with another of these types. Both arrays are (pool,).

    A type's lift with itself is 1 / P(x), which would always favour the rarest, so it is left out.
    Interest is at least 1, which is independence: a type with no history keeps its relevance.
    """
    has_history = co_purchases.has_history(types)
    known = types[has_history]
    together = co_purchases.with_every_type(known).take(known, axis=1)
    together *= together >= settings.support(co_purchases.orders)
    np.fill_diagonal(together, 0)
    frequency = co_purchases.frequency(known)
    lift = together / np.outer(frequency, frequency) * co_purchases.orders

    highest = np.ones(len(types))
    highest[has_history] = lift.max(axis=1, initial=1)
    return highest


def rank_scores(
    pool: Pool, co_purchases: CoPurchases, settings: PromotionRankSettings = DEFAULTS
) -> Floats:
    """Equation 10: r(x|S) for each type of the expanded pool, (pool,)."""
    return pool.relevance * interest(pool.types, co_purchases, settings)
