"""Each method's measures, as means over households, and how sure we are that Larder leads."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from recommender.arrays import Floats

SERVED = "larder"
RESAMPLES = 2000

# One value for each household, in the same order for every method; or one for all together.
Scores = Mapping[str, Floats | float]


@dataclass(frozen=True)
class Comparison:
    """A method's mean over that of a rival, with a paired bootstrap's 95% interval."""

    measure: str
    method: str
    rival: str
    ratio: float
    low: float
    high: float

    def __str__(self) -> str:
        interval = f"95% interval {self.low:.3f} to {self.high:.3f}"
        return f"{self.measure}: {self.method} is {self.ratio:.3f} x {self.rival} ({interval})"


@dataclass(frozen=True)
class Report:
    scores: Mapping[str, Scores]  # by method, then by measure; one method is SERVED
    rivals: Collection[str]
    compared: Sequence[str]  # the measures that get an interval
    lower_is_better: Collection[str] = ()
    notes: Sequence[str] = ()

    def means(self) -> dict[str, dict[str, float]]:
        return {
            method: {measure: round(float(np.mean(values)), 6) for measure, values in each.items()}
            for method, each in self.scores.items()
        }

    def best_rival(self, measure: str) -> str:
        best = min if measure in self.lower_is_better else max
        return best(self.rivals, key=lambda name: float(np.mean(self.scores[name][measure])))

    def compare(self, measure: str, method: str = SERVED, rival: str = "") -> Comparison:
        rival = rival or self.best_rival(measure)
        pairs = np.array([self.scores[method][measure], self.scores[rival][measure]])
        count, rng = pairs.shape[1], np.random.default_rng(0)
        draws = [pairs[:, rng.integers(count, size=count)].sum(axis=1) for _ in range(RESAMPLES)]
        # The margin makes two means of zero a ratio of one.
        ours, theirs = np.array([pairs.sum(axis=1), *draws]).T + 1e-9
        low, high = np.quantile((ours / theirs)[1:], [0.025, 0.975])
        return Comparison(measure, method, rival, ours[0] / theirs[0], low, high)

    def text(self) -> str:
        """A Markdown table, which reads well in a terminal too, then the comparisons."""
        means = self.means()
        measures = list(dict.fromkeys(measure for each in means.values() for measure in each))
        rows = [["method", *measures]] + [
            [method, *(f"{each[name]:.4f}" if name in each else "" for name in measures)]
            for method, each in means.items()
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, ["-" * width for width in widths])
        table = [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows]
        comparisons = (str(self.compare(measure)) for measure in self.compared)
        return "\n".join([*table, "", *comparisons, *self.notes])
