"""The forecast on Instacart and the Complete Journey. FILES is what `benchmarks.datasets` wrote.

python -m benchmarks.forecast {instacart,journey,uncategorised,types,tifu,calibration} FILES
"""

import argparse
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from cornac.data import BasketDataset
from cornac.models import TIFUKNN
from threadpoolctl import threadpool_limits

from benchmarks.datasets import INSTACART_CUTOFF, JOURNEY_CUTOFFS, Dataset
from benchmarks.predictors import purchase_hazard
from evaluation.forecast import evaluate, forecasts
from evaluation.forecast.measures import BINS, log_loss, outcomes, recall, score
from evaluation.forecast.rivals import Recency, tune
from evaluation.holdout import Holdout
from evaluation.report import SERVED, Report
from recommender.arrays import Floats
from recommender.household import Corrections, Method
from recommender.household.kitchen import read_kitchen
from recommender.household.tables import largest, look_up
from recommender.household.tracking import track

CUTOFFS = {"instacart": [INSTACART_CUTOFF], "journey": JOURNEY_CUTOFFS}
# The best power of two up to 32 for each rival, at the Complete Journey's week 43.
AVERAGER_PRIOR, HAZARD_PRIOR = 16, 32


def holdouts(dataset: Dataset, cutoffs: Sequence[date]) -> Iterator[Holdout]:
    listings = dataset.listings()
    purchases = dataset.purchases(listings)
    return (Holdout(listings, purchases, cutoff) for cutoff in cutoffs)


def pooled(each_holdout: Iterator[Holdout]) -> Report:
    """A household's scores are averaged over the cutoffs, so that intervals resample households."""
    reports, household_ids = [], []
    for holdout in each_holdout:
        reports.append(evaluate(holdout))
        household_ids += [case.household_id for case in holdout.cases]
        print(f"{holdout.cutoff}, {len(holdout.cases)} households", reports[-1].text(), sep="\n")
    households = np.unique(household_ids, return_inverse=True)[1]

    def pool(method: str, name: str) -> Floats | float:
        values = np.hstack([report.scores[method][name] for report in reports])
        if len(values) == len(reports):
            return float(values.mean())
        return np.bincount(households, values) / np.bincount(households)

    names = reports[0].scores.items()
    scores = {method: {name: pool(method, name) for name in each} for method, each in names}
    return replace(reports[0], scores=scores, notes=())


def against_recency(holdout: Holdout) -> Report:
    recency = Recency(holdout.past, holdout.product_ids, tune(holdout).memory)
    scores = {
        SERVED: score(holdout, forecasts(holdout, Method.BLEND)),
        "recency": score(holdout, (recency.forecast(case.household_id) for case in holdout.cases)),
    }
    return Report(scores, ["recency"], ["recall_at_10"])


def type_log_loss(holdout: Holdout) -> Report:
    """Over the types that each household bought before. Here `larder` is the filter alone."""
    types, today, rng = (
        holdout.population.types,
        holdout.cutoff.toordinal(),
        np.random.default_rng(0),
    )
    type_ids = np.array([listing.type_id for listing in holdout.listings])
    losses = []
    for case in holdout.cases:
        kitchen = read_kitchen(holdout.population, case.past, Corrections(), holdout.settings)
        [belief] = deque(track(kitchen, holdout.settings, rng), 1)
        held = kitchen.amounts > 0
        usual = look_up(types.ids, types.demand, kitchen.type_ids, 0)
        shrunk = (held.sum(axis=0) + AVERAGER_PRIOR * usual) / (len(held) + AVERAGER_PRIOR)
        chances = [
            belief.chance_of_need(belief.stock_on(today)),
            held.sum(axis=0) / (len(held) + 1),
            shrunk,
            purchase_hazard(kitchen.amounts, shrunk, HAZARD_PRIOR),
            kitchen.frequency[-1],
        ]
        bought = np.isin(kitchen.type_ids, type_ids[case.hidden_rows])
        losses.append([log_loss(each, bought) for each in chances])
    rivals = ["averager", "shrunk_averager", "time_quantity", "shrunk_recency"]
    columns = zip([SERVED, *rivals], np.array(losses).T, strict=True)
    scores = {method: {"log_loss": values} for method, values in columns}
    return Report(scores, rivals, ["log_loss"], ["log_loss"])


def tifu_knn(holdout: Holdout) -> Iterator[Floats]:
    """cornac's, with its defaults."""
    lines = holdout.past[np.lexsort((holdout.past.order_ids, holdout.past.days))]
    triples = np.column_stack(
        [lines.household_ids, lines.order_ids, holdout.rows(lines.product_ids)]
    )
    baskets = BasketDataset.from_ubi(triples.tolist())
    model = TIFUKNN(verbose=False).fit(baskets)
    histories = {users[0]: each[0] for users, _, each in baskets.ubi_iter(batch_size=1)}
    rows = np.array(baskets.item_ids)
    for case in holdout.cases:
        user, scores = baskets.uid_map[case.household_id], np.zeros(len(holdout.listings))
        scores[rows] = model.score(user, histories[user])
        yield scores


def against_tifu(holdout: Holdout) -> Report:
    """Seconds are of CPU, from order lines to every household's ten products."""
    methods: dict[str, Callable[[Holdout], Iterator[Floats]]] = {
        SERVED: lambda each: forecasts(each, Method.BLEND),
        "larder_without_filter": lambda each: forecasts(each, Method.WITHOUT_FILTER),
        "tifu_knn": tifu_knn,
    }
    scores = {}
    for name, method in methods.items():
        fresh, start = replace(holdout), time.process_time()
        pairs = zip(method(fresh), fresh.cases, strict=True)
        recalls = np.array([recall(largest(each, 10), case.hidden_rows) for each, case in pairs])
        scores[name] = {"recall_at_10": recalls, "seconds": time.process_time() - start}
    return Report(scores, ["tifu_knn"], ["recall_at_10"])


def plot_calibration(holdout: Holdout, path: Path) -> None:
    figure, axes = plt.subplots(figsize=(5, 4.4), layout="constrained")
    axes.plot([0, 1], [0, 1], "k:", label="Perfect")
    for label, method in [("larder", Method.BLEND), ("paper", Method.FILTER_ALONE)]:
        pairs = zip(holdout.cases, forecasts(holdout, method), strict=True)
        chances, bought = np.hstack([outcomes(holdout, *pair) for pair in pairs])
        bins = (chances * BINS).astype(np.int64)
        counts = np.bincount(bins)
        means = [np.bincount(bins, each)[counts >= 30] for each in (chances, bought)]
        axes.plot(*(means / counts[counts >= 30]), "o-", label=label)
    axes.set(title="Instacart, products bought before", xlabel="Forecast", ylabel="Share bought")
    axes.legend(frameon=False)
    figure.savefig(path, dpi=80)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the forecast.")
    parser.add_argument("what", choices=[*CUTOFFS, "uncategorised", "types", "tifu", "calibration"])
    parser.add_argument("files", type=Path)
    parser.add_argument("--plot", type=Path, default=Path("docs/figures/forecast-calibration.png"))
    options = parser.parse_args()
    # For every method, as in a shop: CPU time would count a spare BLAS thread's busy waiting.
    threadpool_limits(1)

    def first(name: str, *, categories: bool = True) -> Holdout:
        dataset = Dataset.read(options.files / name)
        return next(
            holdouts(dataset if categories else dataset.without_categories(), CUTOFFS[name])
        )

    match options.what:
        case "instacart":
            print(evaluate(first("instacart")).text())
        case "journey":
            each_holdout = holdouts(Dataset.read(options.files / "journey"), JOURNEY_CUTOFFS)
            print("All cutoffs", pooled(each_holdout).text(), sep="\n")
        case "uncategorised":
            # Not the Complete Journey, whose names are its leaf categories.
            print(against_recency(first("instacart", categories=False)).text())
        case "types":
            print(type_log_loss(first("journey")).text())
        case "tifu":
            print(against_tifu(first("instacart")).text())
        case "calibration":
            plot_calibration(first("instacart"), options.plot)


if __name__ == "__main__":
    main()
