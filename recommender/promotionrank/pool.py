"""Phase 1: candidate pool creation."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.promotionrank.copurchases import NO_TYPE
from recommender.promotionrank.settings import DEFAULTS, PromotionRankSettings


@dataclass(frozen=True)
class Pool:
    """The candidate pool C, or the expanded pool C'. Every array is (pool,)."""

    types: Ints
    # p(x|S) for a type of C, and p(x|C) for one that expansion added.
    relevance: Floats


def create_pool(
    cart_types: Ints,
    list_matches: Iterable[tuple[Ints, Floats]] = (),
    settings: PromotionRankSettings = DEFAULTS,
) -> Pool:
    """Equation 5. A cart line's type is certain, so its relevance is 1.

    `list_matches` has, for each list entry, its results' types and g(z, s), best first.
    """
    top = slice(settings.matches_per_entry)
    candidates = [(cart_types, np.ones(len(cart_types)))]
    candidates += [(types[top], normalise(g[top])) for types, g in list_matches if len(g)]
    types = np.concatenate([types for types, _ in candidates])
    normalised = np.concatenate([normalised for _, normalised in candidates])

    typed = types != NO_TYPE
    distinct, places = np.unique(types[typed], return_inverse=True)
    relevance = np.zeros(len(distinct))
    np.maximum.at(relevance, places, normalised[typed])
    return Pool(distinct, relevance)


def normalise(g: Floats) -> Floats:
    """Equation 4."""
    weights: Floats = np.exp(g - g.max())
    weights /= weights.sum()
    return weights
