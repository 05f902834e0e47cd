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


@dataclass(frozen=True)
class Examples:
    """One row for each candidate of each past order."""

    log_odds: Floats
    evidence: Floats
    features: Floats  # (rows, features)
    bought: Mask
    weights: Floats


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
            log_odds += activate(self.inputs(features) @ self.hidden) @ self.output
        return np.asarray(expit(log_odds))

    def inputs(self, features: Floats) -> Floats:
        standard = (np.clip(features, *self.ranges) - self.centre) / self.scale
        return np.column_stack([standard, np.ones(len(features))])


def activate(units: NDArray[Any]) -> NDArray[Any]:
    linear = units[:, 0].copy()
    np.maximum(units, 0, out=units)
    units[:, 0] = linear
    return units


def fit_blend(examples: Examples, settings: Settings) -> Blend:
    """Least penalised log loss, by L-BFGS."""
    features = examples.features
    blend = replace(
        Blend.unlearned(settings),
        ranges=np.array([features.min(axis=0), features.max(axis=0)]),
        centre=features.mean(axis=0),
        scale=np.maximum(features.std(axis=0), 0.01),
    )
    inputs = blend.inputs(features).astype(np.float32)
    shape = inputs.shape[1], settings.hidden_units
    total = examples.weights.sum()

    def unflatten(parameters: Floats) -> Blend:
        hidden, output = np.split(parameters[1:], [shape[0] * shape[1]])
        weight = float(parameters[0])
        return replace(blend, pantry_weight=weight, hidden=hidden.reshape(shape), output=output)

    def loss_and_gradient(parameters: Floats) -> tuple[float, Floats]:
        trial = unflatten(parameters)
        units = activate(inputs @ trial.hidden.astype(np.float32))
        log_odds = examples.log_odds + trial.pantry_weight * examples.evidence
        log_odds += units @ trial.output.astype(np.float32)
        loss = examples.weights @ (np.log1p(np.exp(log_odds)) - examples.bought * log_odds)
        errors = (examples.weights * (expit(log_odds) - examples.bought)).astype(np.float32)
        to_hidden = inputs.T @ ((units != 0) * errors[:, None]) * trial.output
        gradient = np.concatenate([[errors @ examples.evidence], to_hidden.ravel(), errors @ units])
        departure = parameters - unlearned
        loss += settings.penalty / 2 * departure @ departure
        return loss / total, (gradient + settings.penalty * departure) / total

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
