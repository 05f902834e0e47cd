"""Bundles discovered from orders, which the paper leaves as future work."""

import numpy as np
from scipy import sparse

from recommender.arrays import Floats, Ints
from recommender.household.settings import Settings
from recommender.household.tables import Table, largest

TINY = 1e-12
NO_COLUMN = -1


def discover_bundles(baskets: Table, settings: Settings) -> tuple[Ints, Floats]:
    """Each aspect's leading types, as far as they are bought together well beyond chance.

    `baskets` is (baskets, types), of ones. Returns the bundles as columns of it, (bundles,
    bundle_size) and padded with NO_COLUMN, and the share of baskets that hold each one beyond
    chance. Bundles never overlap: that would chain the filter's blocks into one.
    """
    count, types = baskets.shape
    by_type, shares = baskets.tocsc(), baskets.sum(axis=0) / max(count, 1)
    found: dict[tuple[int, ...], float] = {}
    for aspect in aspects(baskets, settings):
        leading = largest(aspect, settings.bundle_size)
        held = by_type[:, leading].toarray().cumprod(axis=1).sum(axis=0)
        # Each further type has to go with those before it.
        by_chance = held[:-1] * shares[leading[1:]]
        enough = np.maximum(settings.bundle_min_baskets, settings.bundle_min_lift * by_chance)
        if joined := int(np.cumprod(held[1:] >= enough).sum()):
            members = tuple(sorted(leading[: joined + 1].tolist()))
            found[members] = (held[joined] - by_chance[joined - 1]) / count

    taken, kept = np.zeros(types, bool), []
    for members in sorted(found, key=found.__getitem__, reverse=True):
        if not taken[list(members)].any():
            taken[list(members)] = True
            kept.append(members)
    bundles = np.full((len(kept), settings.bundle_size), NO_COLUMN)
    for bundle, members in zip(bundles, kept, strict=True):
        bundle[: len(members)] = members
    return bundles, np.array([found[members] for members in kept])


def aspects(baskets: Table, settings: Settings) -> Floats:
    """Non-negative matrix factorisation by multiplicative updates. (aspects, types)."""
    count, types = baskets.shape
    rank = min(settings.aspects, types // 2)
    # Unscaled, each best seller would take an aspect for itself.
    scaled = baskets @ sparse.diags_array(1 / np.sqrt(1 + baskets.sum(axis=0)))
    rng = np.random.default_rng(0)
    mixtures, contents = rng.random((count, rank)), rng.random((types, rank))
    by_type = scaled.T.tocsr()
    for _ in range(settings.aspect_iterations):
        improve(mixtures, contents, scaled)
        improve(contents, mixtures, by_type)
    return contents.T


def improve(factor: Floats, other: Floats, table: Table) -> None:
    """One update in place, which brings `factor @ other.T` nearer to the table."""
    fitted = factor @ (other.T @ other)
    fitted += TINY
    factor *= np.divide(np.asarray(table @ other), fitted, out=fitted)
