"""Measures of one forecast against the order that followed."""

from collections.abc import Iterable

import numpy as np

from evaluation.holdout import Case, Holdout
from evaluation.report import Scores
from recommender.arrays import Floats, Ints, Mask
from recommender.household.tables import largest

BINS = 10
LEAST_CHANCE = 1e-4


def recall(ranked: Ints, bought: Ints) -> float:
    return float(np.isin(ranked, bought).sum() / len(bought))


def ndcg(ranked: Ints, bought: Ints) -> float:
    gains = 1 / np.log2(np.arange(len(ranked)) + 2)
    return float(gains @ np.isin(ranked, bought) / gains[: len(bought)].sum())


def log_loss(chances: Floats, bought: Mask) -> float:
    return float(-np.log(np.maximum(LEAST_CHANCE, np.where(bought, chances, 1 - chances))).mean())


def calibration_error(chances: Floats, bought: Mask) -> float:
    """The expected gap between forecast and outcome, over bins of equal width."""
    bins = np.minimum(chances * BINS, BINS - 1).astype(np.int64)
    return float(np.abs(np.bincount(bins, chances - bought)).sum() / len(chances))


def outcomes(holdout: Holdout, case: Case, forecast: Floats) -> tuple[Floats, Mask]:
    """For each product that the household bought before: its chance, and whether it did again."""
    known = np.unique(holdout.rows(case.past.product_ids))
    return forecast[known], np.isin(known, case.hidden_rows)


def score(holdout: Holdout, forecasts: Iterable[Floats]) -> Scores:
    """`forecasts` has, for each case, the chance of every row of the catalogue."""
    rows, pairs = [], []
    for case, forecast in zip(holdout.cases, forecasts, strict=True):
        ranked, hidden = largest(forecast, 20), case.hidden_rows
        pairs.append(outcomes(holdout, case, forecast))
        ranking = recall(ranked[:10], hidden), recall(ranked, hidden), ndcg(ranked[:10], hidden)
        rows.append((*ranking, log_loss(*pairs[-1])))
    names = "recall_at_10", "recall_at_20", "ndcg_at_10", "log_loss"
    error = calibration_error(*map(np.concatenate, zip(*pairs, strict=True)))
    return dict(zip(names, np.array(rows).T, strict=True)) | {"calibration_error": error}
