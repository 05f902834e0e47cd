"""Phase 4: ranking of promotions."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.promotionrank.copurchases import CoPurchases
from recommender.promotionrank.pool import Pool

_OUTSIDE = -1


@dataclass(frozen=True)
class Pairs:
    """Each promotion with each product that it covers. Every array is (pairs,)."""

    # Ids or rows, as the caller likes: they are handed back, and the lower wins the last tie.
    promotions: Ints
    products: Ints
    # The product's type, and how often the product has been bought.
    types: Ints
    purchases: Ints | Floats


class Reason(Enum):
    # The product's type is in the cart or on the list.
    IN_POOL = auto()
    # It is often bought with the offer's `source`, which is.
    EXPANDED = auto()
    # Nothing in the cart or on the list leads to it.
    OUTSIDE = auto()


@dataclass(frozen=True)
class Offer:
    promotion: int
    product: int
    # What it was ranked by, and Equation 10 alone. They differ only by a further factor.
    score: float
    rank_score: float
    reason: Reason
    # The type in the cart or on the list that led to it, if one did.
    source: int | None


def rank_promotions(
    pairs: Pairs,
    pool: Pool,
    rank_scores: Floats,
    co_purchases: CoPurchases,
    *,
    factor: Floats | None = None,
    limit: int | None = None,
) -> list[Offer]:
    """Section 4.5: the promotions, best first, each once and with its best product.

    A pair scores its type's entry in `rank_scores`, (pool,), or 0 outside the pool. With a further
    `factor` (Section 6), (pairs,), it scores `(1 + that) * factor`. Ties go to the type in more
    orders, then to the product bought more, then to the lower id.
    """
    places = _places_in_pool(pairs.types, pool)
    by_type = np.append(rank_scores, 0.0)[places]
    scores = by_type if factor is None else (1 + by_type) * factor
    if np.isnan(scores).any():
        raise ValueError("A rank score or factor is not a number.")

    merits = [scores, co_purchases.frequency(pairs.types), pairs.purchases]
    best = _best_of_each(pairs.promotions, [*merits, -pairs.products])
    order = np.lexsort([pairs.promotions[best], *(-merit[best] for merit in reversed(merits))])

    def offer(pair: int) -> Offer:
        if places[pair] == _OUTSIDE:
            reason, source = Reason.OUTSIDE, None
        else:
            source = int(pool.sources[places[pair]])
            reason = Reason.IN_POOL if source == pairs.types[pair] else Reason.EXPANDED
        promotion, product = int(pairs.promotions[pair]), int(pairs.products[pair])
        return Offer(promotion, product, float(scores[pair]), float(by_type[pair]), reason, source)

    return [offer(pair) for pair in best[order[:limit]].tolist()]


def _places_in_pool(types: Ints, pool: Pool) -> Ints:
    # One spare place at the end answers for `NO_TYPE`.
    places = np.full(max(types.max(initial=0), pool.types.max(initial=0)) + 2, _OUTSIDE)
    places[pool.types] = np.arange(len(pool.types))
    return places[types]


def _best_of_each(promotions: Ints, merits: Sequence[Floats | Ints]) -> Ints:
    """Each promotion's pair with the highest first merit, then second, and so on.

    Narrowing the field merit by merit is several times quicker than sorting every pair.
    """
    distinct, groups = np.unique(promotions, return_inverse=True)
    running = np.arange(len(promotions))
    for merit in merits:
        values, group = merit[running].astype(np.float64), groups[running]
        highest = np.full(len(distinct), -np.inf)
        np.maximum.at(highest, group, values)
        running = running[values == highest[group]]
    # Only copies of one pair can still be tied, and any of them will do.
    best = np.empty(len(distinct), np.int64)
    best[groups[running]] = running
    return best
