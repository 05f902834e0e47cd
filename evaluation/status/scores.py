"""The stored evaluations, in words."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from evaluation.status.evaluating import MIN_HOUSEHOLDS, Outcome
from evaluation.status.models import Evaluation, Subject

LONGEST_RUN = timedelta(minutes=30)


@dataclass(frozen=True)
class Score:
    stored: Evaluation
    now: datetime

    @property
    def outcome(self) -> Outcome | None:
        return Outcome(**self.stored.outcome) if self.stored.outcome else None

    @property
    def progress(self) -> str:
        """Empty unless a newer outcome is on its way, or failed to come."""
        started, finished = self.stored.started_at, self.stored.finished_at
        if started and (finished is None or finished < started):
            if self.now - started < LONGEST_RUN:
                return _("Being measured now.")
            if not self.stored.wanted:
                return _("The last attempt did not finish.")
        return _("Waiting for its turn.") if self.stored.wanted else ""

    @property
    def verdict(self) -> str:
        outcome = self.outcome
        if self.stored.finished_at is None:
            return _("Not measured yet.")
        if outcome is None:
            needs = _("Too little history: it needs %d households with old and recent orders.")
            return needs % MIN_HOUSEHOLDS
        if outcome.low <= 1 <= outcome.high:
            return _("Level with the best other method, within chance.")
        if (outcome.ratio < 1) == outcome.lower_is_better:
            return _("Ahead of the best other method.")
        return _("Behind the best other method.")

    @property
    def figures(self) -> list[str]:
        """Larder's and the rival's."""
        if (outcome := self.outcome) is None:
            return []
        scale, unit = (1, "") if outcome.lower_is_better else (100, "%")
        both = outcome.larder, outcome.rivals_figure
        return [number_format(f"{scale * each:.1f}") + unit for each in both]


def latest_scores(now: datetime) -> list[Score]:
    stored = Evaluation.objects.in_bulk()
    return [
        Score(stored.get(each) or Evaluation(each, wanted=False), now) for each in Subject.values
    ]
