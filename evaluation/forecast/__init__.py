"""How well each method foresees a household's next order."""

from collections.abc import Iterator

from evaluation.forecast.measures import score
from evaluation.forecast.rivals import Neighbours, Recency, tune
from evaluation.holdout import Holdout
from evaluation.report import SERVED, Report
from recommender.arrays import Floats
from recommender.household import Method, order_probabilities

OWN = {
    SERVED: Method.BLEND,
    "larder_without_filter": Method.WITHOUT_FILTER,
    "paper": Method.FILTER_ALONE,
}


def forecasts(holdout: Holdout, method: Method) -> Iterator[Floats]:
    return (order_probabilities(holdout.catalogue, fit) for _, fit in holdout.fits(method))


def evaluate(holdout: Holdout) -> Report:
    scores = {name: score(holdout, forecasts(holdout, method)) for name, method in OWN.items()}
    tuned = tune(holdout)
    recency = Recency(holdout.past, holdout.product_ids, tuned.memory)
    rivals = {
        "personal_top": Recency(holdout.past, holdout.product_ids, memory=1).forecast,
        "recency": recency.forecast,
        "neighbours": Neighbours(recency, tuned.neighbours, tuned.own_share).forecast,
    }
    for name, forecast in rivals.items():
        scores[name] = score(holdout, (forecast(case.household_id) for case in holdout.cases))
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
