"""`larder evaluate` on a sample of households, with its outcome stored for the status page."""

from dataclasses import asdict, dataclass
from datetime import date, datetime, timedelta

import numpy as np
from django.db.models import Max, Min, Q
from django.utils import timezone

from evaluation.holdout import Holdout, TooLittleHistoryError
from evaluation.report import SERVED, Report
from evaluation.status.models import Evaluation, Subject
from evaluation.subjects import SUBJECTS
from recommender.history import load_purchases
from recommender.household import Purchases
from recommender.knowledge import SETTINGS
from recommender.type_assignment import typed
from shop.catalogue.snapshot import current_catalogue
from shop.orders.models import LEARNABLE, Order

EVERY = timedelta(weeks=1)
# Each household's first order in the shop's last days is hidden, and the year before is read.
HIDDEN, READ = timedelta(days=14), timedelta(weeks=52)
MIN_HOUSEHOLDS, MAX_HOUSEHOLDS = 20, 150
MAX_LINES = 100_000


@dataclass(frozen=True)
class Outcome:
    """Larder against its best rival on the subject's first measure, with a 95% interval."""

    measure: str
    larder: float
    rival: str
    rivals_figure: float
    ratio: float
    low: float
    high: float
    lower_is_better: bool
    households: int


def want_all() -> None:
    Evaluation.objects.bulk_create(
        [Evaluation(subject) for subject in Subject.values],
        update_conflicts=True,
        unique_fields=["subject"],
        update_fields=["wanted"],
    )


def evaluate_one(now: datetime) -> bool:
    """A subject that is wanted or a week old, if there is one."""
    Evaluation.objects.bulk_create(map(Evaluation, Subject.values), ignore_conflicts=True)
    due = Evaluation.objects.filter(Q(wanted=True) | Q(started_at__lte=now - EVERY))
    subject = due.order_by("-subject").values_list("subject", flat=True).first()
    # Claimed first, so that one which crashes its worker is not tried again and again.
    if subject is None or not due.filter(pk=subject).update(wanted=False, started_at=now):
        return False
    try:
        outcome = asdict(_outcome(SUBJECTS[subject](sample_holdout())))
    except TooLittleHistoryError:
        outcome = None
    Evaluation.objects.filter(pk=subject).update(outcome=outcome, finished_at=timezone.now())
    return True


def sample_holdout() -> Holdout:
    orders = Order.objects.filter(LEARNABLE)
    last_day: date | None = orders.aggregate(last=Max("day"))["last"]
    if last_day is None:
        raise TooLittleHistoryError
    cutoff = last_day - HIDDEN + timedelta(days=1)
    spans = orders.filter(day__gte=cutoff - READ).values("household").order_by("household")
    both = spans.annotate(first=Min("day"), last=Max("day")).filter(
        first__lt=cutoff, last__gte=cutoff
    )
    ids = list(both.values_list("household", flat=True))
    if len(ids) < MIN_HOUSEHOLDS:
        raise TooLittleHistoryError

    catalogue, parts, room = typed(current_catalogue()), [], MAX_LINES
    for pk in np.random.default_rng(cutoff.toordinal()).permutation(ids)[:MAX_HOUSEHOLDS].tolist():
        lines = load_purchases(catalogue, pk)
        parts.append(lines[lines.days >= (cutoff - READ).toordinal()])
        if (room := room - len(parts[-1])) <= 0:
            break
    return Holdout(catalogue.listings, Purchases.join(parts), cutoff, SETTINGS)


def _outcome(report: Report) -> Outcome:
    found, means = report.compare(report.compared[0]), report.means()
    return Outcome(
        measure=found.measure,
        larder=means[SERVED][found.measure],
        rival=found.rival,
        rivals_figure=means[found.rival][found.measure],
        ratio=float(found.ratio),
        low=float(found.low),
        high=float(found.high),
        lower_is_better=found.measure in report.lower_is_better,
        households=int(np.size(report.scores[SERVED][found.measure])),
    )
