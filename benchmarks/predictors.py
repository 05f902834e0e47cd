"""The paper's two rivals of its filter. Each sees one household's weeks, (weeks, ingredients)."""

import numpy as np

from recommender.arrays import Floats


def averager(bought: Floats) -> Floats:
    """The mean of each week so far."""
    return np.asarray(bought.mean(axis=0))


def purchase_hazard(bought: Floats, prior: Floats, strength: float) -> Floats:
    """Of the past gaps that lasted as long as the present one, the share that ended then.

    `prior` counts for `strength` such gaps.
    """
    chances = np.empty(bought.shape[1])
    for ingredient, column in enumerate(bought.T):
        weeks = np.flatnonzero(column)
        gaps, waited = np.diff(weeks), len(bought) - weeks.max(initial=-1)
        ended, lasted = (gaps == waited).sum(), (gaps >= waited).sum()
        chances[ingredient] = (ended + strength * prior[ingredient]) / (lasted + strength)
    return chances


def time_quantity(bought: Floats) -> Floats:
    """The chance of a purchase now, times the mean quantity of one."""
    held = bought > 0
    quantity = bought.sum(axis=0) / np.maximum(1, held.sum(axis=0))
    return np.asarray(purchase_hazard(bought, held.mean(axis=0), strength=1) * quantity)
