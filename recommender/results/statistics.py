"""The trial's arithmetic. The household is the unit: every array has one entry for each.

A household's purchases pile up from week to week, so they are not the stream of fixed observations
that an always-valid sequence assumes. Instead the times of the readings are fixed beforehand and
share the error rate equally, which holds however one reading depends on another.
"""

from dataclasses import dataclass
from enum import StrEnum
from math import ceil, sqrt

import numpy as np
from scipy.special import ndtri, stdtrit

from recommender.arrays import Floats, Mask

READINGS = 12
# The chance that any of a measure's intervals misses, over a whole trial.
ERROR_RATE = 0.05
# In each group. With fewer, a few large households make an interval too narrow.
MIN_HOUSEHOLDS = 30
# In both groups together: the households for which the measure is not zero.
MIN_BUYERS = 20
# The least difference that matters, as a share of the plain ranking's figure.
WORTHWHILE = 0.1
POWER = 0.8

_QUANTILE = 1 - ERROR_RATE / READINGS / 2


class Verdict(StrEnum):
    TOO_EARLY = "too_early"
    HIGHER = "higher"
    LOWER = "lower"
    ALIKE = "alike"


@dataclass(frozen=True)
class Estimate:
    """Each group's figure, and the interval of personal less plain."""

    personal: float
    plain: float
    low: float
    high: float
    # In both groups, to have a good chance of showing a worthwhile difference.
    households_needed: int

    @property
    def difference(self) -> float:
        return self.personal - self.plain

    @property
    def verdict(self) -> Verdict:
        if self.low > 0:
            return Verdict.HIGHER
        if self.high < 0:
            return Verdict.LOWER
        is_narrow = max(self.high, -self.low) < WORTHWHILE * self.plain
        return Verdict.ALIKE if is_narrow else Verdict.TOO_EARLY


def compare(amounts: Floats, bases: Floats, earlier: Floats, is_plain: Mask) -> Estimate | None:
    """The ratio sum(amounts) / sum(bases) in each group; None if there is too little to go on.

    `earlier` has a column for each thing, known before the trial, that may foretell the ratio.
    """
    counted = bases > 0
    amounts, bases, earlier = amounts[counted], bases[counted], earlier[counted]
    groups = ~is_plain[counted], is_plain[counted]
    sizes = np.array([np.count_nonzero(group) for group in groups])
    if sizes.min() < MIN_HOUSEHOLDS or np.count_nonzero(amounts) < MIN_BUYERS:
        return None

    adjusted = _allow_for(earlier, amounts, bases)
    (personal, personal_variance), (plain, plain_variance) = (
        _ratio(adjusted[group], bases[group]) for group in groups
    )
    variances = np.array([personal_variance, plain_variance])
    # Welch's alone is too small when the smaller group happens to lack a large household.
    pooled = np.average(variances, weights=sizes - 1)
    error = sqrt(max((variances / sizes).sum(), (pooled / sizes).sum()))
    critical = float(stdtrit(sizes.min() - 1, _QUANTILE))

    # Against both groups' figure, which unlike the plain group's is never zero.
    worthwhile = WORTHWHILE * amounts.sum() / bases.sum()
    growth = ((ndtri(_QUANTILE) + ndtri(POWER)) * error / worthwhile) ** 2
    return Estimate(
        personal,
        plain,
        low=personal - plain - critical * error,
        high=personal - plain + critical * error,
        households_needed=ceil(growth * sizes.sum()),
    )


def _allow_for(earlier: Floats, amounts: Floats, bases: Floats) -> Floats:
    """Takes out what was foretold (CUPED). The groups are random, so only noise goes."""
    varied = earlier[:, np.ptp(earlier, axis=0) > 0]
    foretelling = bases[:, None] * (varied - bases @ varied / bases.sum())
    residuals = amounts - bases * amounts.sum() / bases.sum()
    foretold: Floats = foretelling @ np.linalg.lstsq(foretelling, residuals)[0]
    return amounts - foretold


def _ratio(amounts: Floats, bases: Floats) -> tuple[float, float]:
    """With the variance of one household's influence on it, by the delta method."""
    ratio = amounts.sum() / bases.sum()
    return float(ratio), float(np.var((amounts - ratio * bases) / bases.mean(), ddof=1))
