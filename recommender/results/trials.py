"""Starting, stopping and keeping up the trial of the personal ranking against a plain one."""

from datetime import datetime
from functools import lru_cache

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from recommender.results.models import MAX_SHARE, MIN_SHARE, WEEK, Participant, Trial
from recommender.results.readings import take_reading
from recommender.results.statistics import READINGS
from shop.cart.visit import Visit
from shop.core.current import current_shop
from shop.core.errors import Refusal
from shop.core.locks import lock
from shop.core.models import Revision

TRIAL = "ranking trial"
MAX_TRIALS = 100


def trial_of(visit: Visit) -> Trial | None:
    """The running trial, if this shopper takes part. Each process reads it once for each change."""
    if visit.is_preview or not (visit.household and visit.household.personalised):
        return None
    revision = current_shop().revision(TRIAL)
    trial = _latest_trial(revision) if revision else None
    return trial if trial and trial.runs_at(visit.now) else None


def gets_plain_ranking(visit: Visit) -> bool:
    trial = trial_of(visit)
    return bool(trial and visit.household and trial.is_plain(visit.household.pk))


@transaction.atomic
def start_trial(share: int, now: datetime) -> Trial:
    """`share` is the percentage of households that get the plain ranking."""
    if not MIN_SHARE <= share <= MAX_SHARE:
        message = _("Choose a share from %(least)d to %(most)d percent.")
        raise Refusal("bad_share", message % {"least": MIN_SHARE, "most": MAX_SHARE})
    Revision.objects.advance(TRIAL)
    if Trial.objects.filter(ends_at__gt=now).exists():
        raise Refusal("trial_running", _("A trial is running already."))
    Trial.objects.filter(pk__in=Trial.objects.values("pk")[MAX_TRIALS - 1 :]).delete()
    return Trial.objects.create(started_at=now, ends_at=now + READINGS * WEEK, share=share)


@transaction.atomic
def stop_trial(trial: Trial, now: datetime) -> Trial:
    """Its result is that of its last whole week. Stopping it again changes nothing."""
    Revision.objects.advance(TRIAL)
    Trial.objects.filter(pk=trial.pk, started_at__lte=now, ends_at__gt=now).update(ends_at=now)
    take_due_readings(now)
    return Trial.objects.get(pk=trial.pk)


@transaction.atomic
def take_due_readings(now: datetime) -> None:
    """Then forget who was in a trial that is over, and whoever has opted out."""
    for trial in lock(Trial.objects.all()):
        while (moment := trial.next_reading_at) and moment <= now:
            trial.readings.append(take_reading(trial, moment).to_json())
            trial.save(update_fields=["readings"])
    Participant.objects.filter(
        Q(trial__ends_at__lte=now) | Q(household__personalised=False)
    ).delete()


@lru_cache(maxsize=2)
def _latest_trial(revision: int) -> Trial | None:
    return Trial.objects.defer("readings").first()
