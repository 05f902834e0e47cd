"""The blend: a learned correction to the log odds of recency-weighted frequency.

    logit p = frequency's log odds + w * the filter's evidence + network(features)

The penalty pulls the network toward zero, so a shop with little history gets the first two terms.
Amounts enter only through the filter, and `w` is positive, so more stock never raises a forecast.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy  # it loads `optimize` when first used, which spares every command's start
from numpy.typing import NDArray
from scipy.special import expit

from recommender.arrays import Floats, Mask
from recommender.household.settings import Settings
from recommender.stored import Stored, are_columns

BATCH_ROWS = 4096  # few enough to stay in the processor's cache from forecast to gradient


@dataclass(frozen=True)
class Examples:
    """One row for each candidate of each past order."""

    log_odds: Floats
    evidence: Floats
    features: Floats  # (rows, features)
    bought: Mask
    weights: Floats

    def __getitem__(self, rows: Mask | slice) -> "Examples":
        return Examples(*(column[rows] for column in vars(self).values()))


@dataclass(frozen=True)
class Blend(Stored):
    pantry_weight: float  # w
    ranges: Floats  # (2, features): nothing is extrapolated beyond what training saw
    centre: Floats  # (features,)
    scale: Floats  # (features,)
    hidden: Floats  # (features + 1, units): the first unit is linear, the others rectified
    output: Floats  # (units,)

    def is_coherent(self) -> bool:
        features = len(self.centre)
        if not self.is_learned:
            return are_columns(self.output, self.ranges, self.centre, self.scale, self.hidden)
        return (
            are_columns(self.centre, self.scale)
            and are_columns(self.output)
            and self.ranges.shape == (2, features)
            and self.hidden.shape == (features + 1, len(self.output))
        )

    @classmethod
    def unlearned(cls, settings: Settings) -> "Blend":
        none = np.zeros(0)
        return cls(settings.pantry_weight, none, none, none, none, none)

    @property
    def is_learned(self) -> bool:
        return self.output.size > 0

    def predict(self, log_odds: Floats, evidence: Floats, features: Floats) -> Floats:
        log_odds = log_odds + self.pantry_weight * evidence
        if self.is_learned:
            log_odds += self.output @ activate(self.hidden.T @ self.inputs(features))
        return np.asarray(expit(log_odds))

    def inputs(self, features: Floats) -> Floats:
        """(rows, features) -> (features + 1, rows)."""
        standard = (features.clip(*self.ranges) - self.centre) / self.scale
        return np.concatenate([standard.T, np.ones((1, len(features)))])


def activate(units: NDArray[Any]) -> NDArray[Any]:
    """In place. (units, rows)."""
    units[1:].clip(0, np.inf, out=units[1:])  # twice as quick as `maximum`
    return units


class Batch:
    """Some of the examples, in single precision."""

    def __init__(self, blend: Blend, examples: Examples) -> None:
        self.inputs = blend.inputs(examples.features).astype(np.float32, order="C")
        columns = [examples.log_odds, examples.evidence, examples.bought, examples.weights]
        self.log_odds, self.evidence, self.bought, self.weights = np.array(columns, np.float32)

    def loss_and_gradient(self, blend: Blend) -> tuple[float, Floats]:
        """Summed over the rows. The gradient is of `w`, then `hidden`, then `output`."""
        units = activate(blend.hidden.T.astype(np.float32) @ self.inputs)
        log_odds = self.log_odds + blend.pantry_weight * self.evidence
        log_odds += blend.output.astype(np.float32) @ units
        if_missed = np.maximum(0, log_odds) + np.log(1 + np.exp(-np.abs(log_odds)))
        loss = (self.weights * (if_missed - self.bought * log_odds)).sum(dtype=np.float64)
        errors = self.weights * (np.exp(log_odds - if_missed) - self.bought)
        to_units = self.inputs @ ((units != 0) * errors).T
        to_hidden, to_output = to_units * blend.output, (to_units * blend.hidden).sum(axis=0)
        return loss, np.concatenate([[errors @ self.evidence], to_hidden.ravel(), to_output])


def fit_blend(examples: Examples, settings: Settings) -> Blend:
    """Least penalised log loss, by L-BFGS."""
    features = examples.features
    blend = replace(
        Blend.unlearned(settings),
        ranges=np.array([features.min(axis=0), features.max(axis=0)]),
        centre=features.mean(axis=0),
        scale=np.maximum(features.std(axis=0), 0.01),
    )
    starts = range(0, len(features), BATCH_ROWS)
    batches = [Batch(blend, examples[start : start + BATCH_ROWS]) for start in starts]
    shape = features.shape[1] + 1, settings.hidden_units
    total = examples.weights.sum()

    def unflatten(parameters: Floats) -> Blend:
        hidden, output = np.split(parameters[1:], [shape[0] * shape[1]])
        weight = float(parameters[0])
        return replace(blend, pantry_weight=weight, hidden=hidden.reshape(shape), output=output)

    def loss_and_gradient(parameters: Floats) -> tuple[float, Floats]:
        trial, departure = unflatten(parameters), parameters - unlearned
        losses, gradients = zip(*(batch.loss_and_gradient(trial) for batch in batches), strict=True)
        loss = sum(losses) + settings.penalty / 2 * departure @ departure
        return loss / total, (sum(gradients) + settings.penalty * departure) / total

    unlearned = np.zeros(1 + (shape[0] + 1) * shape[1])
    unlearned[0] = settings.pantry_weight
    result = scipy.optimize.minimize(
        loss_and_gradient,
        unlearned + np.random.default_rng(0).normal(0, 0.1, len(unlearned)),
        jac=True,
        method="L-BFGS-B",
        bounds=[(settings.min_pantry_weight, np.inf)] + [(-np.inf, np.inf)] * (len(unlearned) - 1),
        options={"maxiter": settings.iterations},
    )
    return unflatten(result.x)
