"""How well each method foresees a household's next order."""

from collections.abc import Iterator

from evaluation.forecast.measures import score
from evaluation.forecast.rivals import Neighbours, Recency, tune
from evaluation.report import SERVED, Report
from evaluation.trial import Trial
from recommender.arrays import Floats
from recommender.household import Method, order_probabilities

OWN = {
    SERVED: Method.BLEND,
    "larder_without_filter": Method.WITHOUT_FILTER,
    "paper": Method.FILTER_ALONE,
}


def forecasts(trial: Trial, method: Method) -> Iterator[Floats]:
    return (order_probabilities(trial.catalogue, fit) for _, fit in trial.fits(method))


def evaluate(trial: Trial) -> Report:
    scores = {name: score(trial, forecasts(trial, method)) for name, method in OWN.items()}
    tuned = tune(trial)
    recency = Recency(trial.past, trial.product_ids, tuned.memory)
    rivals = {
        "personal_top": Recency(trial.past, trial.product_ids, memory=1).forecast,
        "recency": recency.forecast,
        "neighbours": Neighbours(recency, tuned.neighbours, tuned.own_share).forecast,
    }
    for name, forecast in rivals.items():
        scores[name] = score(trial, (forecast(case.household_id) for case in trial.cases))
    return Report(
        scores,
        rivals=list(rivals),
        compared=["recall_at_10", "recall_at_20", "ndcg_at_10", "log_loss"],
        lower_is_better=["log_loss"],
        notes=[
            "Log loss and calibration error are over the products that a household bought before.",
            f"Rivals tuned on each household's last earlier order: memory {tuned.memory}, "
            f"{tuned.neighbours} neighbours, own share {tuned.own_share}.",
        ],
    )
