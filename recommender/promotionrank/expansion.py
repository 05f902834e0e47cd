"""Phase 2: candidate pool expansion."""

import numpy as np

from recommender.arrays import Floats
from recommender.promotionrank.copurchases import CoPurchases
from recommender.promotionrank.pool import Pool
from recommender.promotionrank.settings import Expansion, PromotionRankSettings


def expand_pool(
    pool: Pool,
    co_purchases: CoPurchases,
    wanted: Floats,
    settings: PromotionRankSettings,
    room: int | None = None,
) -> Pool:
    """C' from C: add the types with the highest p(x|C), down to the threshold or until it is full.

    `wanted` is what `personal` gave. There is room for the pool to triple, unless `room` is given.
    """
    known = pool.types[co_purchases.has_history(pool.types)]
    if settings.expansion == Expansion.NONE or not len(known):
        return pool
    relevance, threshold = wanted[: co_purchases.size].copy(), settings.min_probability
    if settings.as_published:
        together = co_purchases.with_every_type(known).astype(np.float64)
        frequency = co_purchases.frequency(known)[:, np.newaxis].astype(np.float64)
        if settings.expansion == Expansion.RULES:
            relevance = rule_based(together, frequency, settings.support(co_purchases.orders))
            threshold = settings.min_confidence
        else:
            relevance = probabilistic(together, frequency, settings.alpha)

    relevance[pool.types[pool.types < len(relevance)]] = 0
    likely = np.flatnonzero(relevance >= threshold)
    likely = likely[co_purchases.has_history(likely) & (relevance[likely] > 0)]
    order = np.lexsort((-co_purchases.frequency(likely), -relevance[likely]))
    added = likely[order[: room or (settings.growth - 1) * len(pool.types)]]
    return Pool(np.append(pool.types, added), np.append(pool.relevance, relevance[added]))


def rule_based(together: Floats, frequency: Floats, support: int) -> Floats:
    """Equation 6: p(x|C), (types,), from n_xc, (pool, types), and n_c, (pool, 1)."""
    highest: Floats = (together * (together >= support) / frequency).max(axis=0)
    return highest


def probabilistic(together: Floats, frequency: Floats, alpha: float) -> Floats:
    """Equations 7 and 8: p(x|C), (types,), from n_xc, (pool, types), and n_c, (pool, 1).

    The product shrinks with every type in the pool, so it is normalised to a geometric mean. That
    keeps Equation 7's order, on the scale of one p(x|c).
    """
    conditional = (together + alpha) / ((1 + alpha) * frequency)
    mean_log: Floats = np.log(conditional).mean(axis=0)
    return np.exp(mean_log)


def personal(demand: Floats, affinity: Floats, settings: PromotionRankSettings) -> Floats:
    """Larder's p(x|C, H): the household's demand for each type, moved toward the cart's partners.

    All three are (types,). The cart says what the order will hold, not how much, so the odds keep
    the demand's sum.
    """
    odds: Floats = demand * affinity**settings.affinity_power
    odds *= demand.sum() / (odds.sum() or 1)
    return odds / (1 + odds)
