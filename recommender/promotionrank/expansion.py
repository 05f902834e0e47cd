"""Phase 2: candidate pool expansion."""

import numpy as np

from recommender.arrays import Floats
from recommender.promotionrank.copurchases import CoPurchases
from recommender.promotionrank.pool import Pool
from recommender.promotionrank.settings import DEFAULTS, Expansion, PromotionRankSettings


def expand_pool(
    pool: Pool, co_purchases: CoPurchases, settings: PromotionRankSettings = DEFAULTS
) -> Pool:
    """C' from C: add the types with the highest p(x|C), down to the threshold or until it is full.

    Under either method a type needs a supported rule from some type of C, and the most confident
    of those is its source: "often bought with" is then true.
    """
    known = pool.types[co_purchases.has_history(pool.types)]
    if settings.expansion == Expansion.NONE or not len(known):
        return pool
    rows = co_purchases.with_every_type(known)
    support = co_purchases.support(settings)
    reachable = rows.max(axis=0) >= support
    reachable[known] = False
    candidates = np.flatnonzero(reachable)

    together = rows[:, candidates].astype(np.float64)
    frequency = co_purchases.frequency(known)[:, np.newaxis].astype(np.float64)
    confidence = together * (together >= support) / frequency
    if settings.expansion == Expansion.RULES:
        relevance, threshold = rule_based(confidence), settings.min_confidence
    else:
        relevance = probabilistic(together, frequency, settings.alpha)
        threshold = settings.min_probability

    likely = np.flatnonzero(relevance >= threshold)
    order = np.lexsort((-co_purchases.frequency(candidates[likely]), -relevance[likely]))
    added = likely[order[: (settings.growth - 1) * len(pool.types)]]
    return Pool(
        np.concatenate([pool.types, candidates[added]]),
        np.concatenate([pool.relevance, relevance[added]]),
        np.concatenate([pool.sources, known[confidence[:, added].argmax(axis=0)]]),
    )


def rule_based(confidence: Floats) -> Floats:
    """Equation 6: p(x|C), (candidates,), from the rules' confidences, (pool, candidates)."""
    highest: Floats = confidence.max(axis=0)
    return highest


def probabilistic(together: Floats, frequency: Floats, alpha: float) -> Floats:
    """Equations 7 and 8: p(x|C), (candidates,), from n_xc, (pool, candidates), and n_c, (pool, 1).

    The product shrinks with every type in the pool, so it is normalised to a geometric mean. That
    keeps Equation 7's order, on the scale of one p(x|c).
    """
    conditional = (together + alpha) / ((1 + alpha) * frequency)
    mean_log: Floats = np.log(conditional).mean(axis=0)
    return np.exp(mean_log)
