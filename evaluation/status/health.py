"""How things stand, and what to do about whatever is wrong."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from django.db.models import Count, Min, Q
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from evaluation.status.models import Failure, Pulse
from evaluation.status.queues import Backlog, backlogs, queue_names
from evaluation.status.scores import LONGEST_RUN, Score, latest_scores
from evaluation.status.watching import MAIL, SCHEDULER
from recommender.fitting import stale_households
from recommender.models import StoredShopFit
from shop.accounts.models import Household
from shop.core.current import current_shop
from shop.mail.models import Mail

# The scheduler sends each queue a sweep every minute.
SILENCE = timedelta(minutes=3)
LATE = timedelta(minutes=30)
RECENT = timedelta(days=1)
# Every model is fitted again when the week turns.
OLD = timedelta(days=8)


@dataclass(frozen=True)
class Problem:
    code: str
    title: str
    advice: str


@dataclass(frozen=True)
class Models:
    shop_fitted_at: datetime | None
    households: int
    stale: int
    oldest_week: date | None

    @property
    def stale_percent(self) -> float:
        return 100 * self.stale / self.households if self.households else 0


@dataclass(frozen=True)
class Process:
    """The scheduler, or the workers of a queue."""

    name: str
    title: str
    seen_at: datetime | None
    task: str
    alive: bool
    backlog: Backlog | None


@dataclass(frozen=True)
class Post:
    waiting: int
    retrying: int
    oldest_due_at: datetime | None


class Health:
    def __init__(self, now: datetime) -> None:
        self.now = now
        self._backlogs, self._pulses = backlogs(), Pulse.objects.in_bulk()
        self.broker_answers = self._backlogs is not None
        self.failures = list(Failure.objects.all())

    @cached_property
    def models(self) -> Models:
        version = StoredShopFit.objects.values_list("version", flat=True).last()
        learning = Household.objects.filter(revision__gt=0, personalised=True)
        return Models(
            # A version is the microsecond at which it was saved.
            shop_fitted_at=datetime.fromtimestamp(version / 1e6, UTC) if version else None,
            stale=stale_households(current_shop().day_of(self.now)).count(),
            **learning.aggregate(households=Count("pk"), oldest_week=Min("fit__week")),
        )

    @cached_property
    def scheduler(self) -> Process:
        return self._process(SCHEDULER, _("Scheduler"))

    @cached_property
    def queues(self) -> list[Process]:
        titles = {
            "celery": _("Quick work: mail, orders, one household"),
            "bulk": _("Slow work: the whole shop"),
            "files": _("Uploaded files"),
        }
        return [self._process(name, titles[name]) for name in queue_names()]

    @cached_property
    def mail(self) -> Post:
        return Post(
            **Mail.objects.exclude(send_by__lte=self.now).aggregate(
                waiting=Count("pk"),
                retrying=Count("pk", filter=Q(attempts__gt=0)),
                oldest_due_at=Min("due_at"),
            )
        )

    @cached_property
    def evaluations(self) -> list[Score]:
        return latest_scores(self.now)

    @cached_property
    def problems(self) -> list[Problem]:
        return [*self._stoppages(), *self._delays(), *self._failings()]

    @property
    def headline(self) -> str:
        return _("Something needs attention") if self.problems else _("All is well")

    def _process(self, name: str, title: str) -> Process:
        backlog = (self._backlogs or {}).get(name)
        if (pulse := self._pulses.get(name)) is None:
            return Process(name, title, None, "", alive=False, backlog=backlog)
        alive = self.now - pulse.at < (LONGEST_RUN if pulse.task else SILENCE)
        return Process(name, title, pulse.at, pulse.task, alive, backlog)

    def _stoppages(self) -> Iterator[Problem]:
        """Only the first cause: without a broker or a scheduler, workers are idle and silent."""
        restart = _("Restart the shop with “larder up”. Shoppers can order, and nothing is lost.")
        if not self.broker_answers:
            advice = _("Start it, or correct CELERY_BROKER_URL. Mail and learning wait for it.")
            yield Problem("broker_down", _("The task broker does not answer."), advice)
        elif not self.scheduler.alive:
            title = _("The scheduler is not running, so standing orders and daily learning wait.")
            yield Problem("scheduler_down", title, restart)
        else:
            for each in self.queues:
                if not each.alive:
                    yield Problem(
                        "worker_down", _("No worker is doing “%s”.") % each.title, restart
                    )

    def _delays(self) -> Iterator[Problem]:
        for each in self.queues:
            oldest = each.backlog.oldest_at if each.backlog else None
            if each.alive and oldest and self.now - oldest > LATE:
                title = _("“%s” is more than half an hour behind.") % each.title
                advice = _("That is normal after a large import. If it lasts, add a worker.")
                yield Problem("queue_behind", title, advice)
        fitted_at, oldest_week = self.models.shop_fitted_at, self.models.oldest_week
        if (fitted_at and self.now - fitted_at > OLD) or (
            oldest_week and self.now.date() - oldest_week > OLD
        ):
            title = _("The models are more than a week old.")
            yield Problem("models_old", title, _("Run “larder refit”, and read what it says."))

    def _failings(self) -> Iterator[Problem]:
        recent = {each.task for each in self.failures if self.now - each.last_at < RECENT}
        if self.mail.retrying or MAIL in recent:
            advice = _("Check the mail server and EMAIL_URL. A message is tried for five days.")
            yield Problem("mail_failing", _("Some mail could not be sent."), advice)
        if recent - {MAIL}:
            advice = _("It is tried again by itself. If it goes on, logs/larder.log says why.")
            yield Problem("task_failed", _("A task failed in the last 24 hours."), advice)
