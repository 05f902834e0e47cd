"""Bundles discovered from orders, which the paper leaves as future work."""

import numpy as np
from scipy import sparse

from recommender.arrays import Floats, Ints
from recommender.household.settings import Settings
from recommender.household.tables import Table, largest

TINY = 1e-12


def discover_bundles(baskets: Table, settings: Settings) -> tuple[Ints, Floats]:
    """Each aspect's leading types, where they are bought together well beyond chance.

    `baskets` is (baskets, types), of ones. Returns the bundles as columns of it, (bundles,
    bundle_size), and the share of baskets that hold each one beyond chance, commonest first.
    """
    count, types = baskets.shape
    if types < settings.bundle_size:
        return np.zeros((0, settings.bundle_size), np.int64), np.zeros(0)
    leading = [np.sort(largest(row, settings.bundle_size)) for row in aspects(baskets, settings)]
    bundles = np.unique(leading, axis=0)
    by_type = baskets.tocsc()
    together = np.array([by_type[:, bundle].toarray().all(axis=1).sum() for bundle in bundles])
    by_chance = count * np.prod(baskets.sum(axis=0)[bundles] / count, axis=1)
    kept = together >= np.maximum(settings.bundle_min_baskets, settings.bundle_min_lift * by_chance)
    order = largest(np.where(kept, together - by_chance, 0), kept.sum())
    return bundles[order], (together - by_chance)[order] / count


def aspects(baskets: Table, settings: Settings) -> Floats:
    """Non-negative matrix factorisation by multiplicative updates. (aspects, types)."""
    # Unscaled, each best seller would take an aspect for itself.
    scale = sparse.diags_array(1 / np.sqrt(baskets.sum(axis=0)))
    scaled = baskets @ scale
    count, types = baskets.shape
    rank = min(settings.aspects, types // settings.bundle_size)
    rng = np.random.default_rng(settings.aspect_seed)
    mixtures, contents = rng.random((count, rank)), rng.random((types, rank))
    for _ in range(settings.aspect_iterations):
        mixtures *= np.asarray(scaled @ contents) / (mixtures @ (contents.T @ contents) + TINY)
        contents *= np.asarray(scaled.T @ mixtures) / (contents @ (mixtures.T @ mixtures) + TINY)
    return contents.T
