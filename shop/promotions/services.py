"""Every change to promotions goes through here, so that it is logged and every process hears."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max, ProtectedError, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from shop.core.current import current_shop
from shop.core.errors import Refusal
from shop.core.locks import lock
from shop.core.models import Revision
from shop.promotions.drafts import Draft, Scope
from shop.promotions.history import Editor, record, snapshot
from shop.promotions.models import EDITABLE_FIELDS, MAX_CODE, MAX_NAME, Promotion
from shop.promotions.past_cuts import keep_wiped, runs_of

PROMOTIONS = "promotions"


@contextmanager
def editing_promotions(editor: Editor, ids: Collection[int] | None = None) -> Iterator[None]:
    """Logs whatever the block adds, and what it does to these promotions: by default, to any."""
    with transaction.atomic():
        Revision.objects.advance(PROMOTIONS)
        watched = Promotion.objects.all()
        if ids is not None:
            newest = watched.aggregate(pk=Max("pk", default=0))["pk"]
            watched = watched.filter(Q(pk__in=ids) | Q(pk__gt=newest))
        now = timezone.now()
        before, runs = snapshot(watched), runs_of(watched, now)
        yield
        record(before, snapshot(watched), editor)
        keep_wiped(runs, runs_of(watched, now), now)


def save_draft(draft: Draft, editor: Editor, version: int | None = None) -> Promotion:
    """A change names the version that its editor saw. Raises ValidationError or Refusal."""
    promotion = draft.promotion
    with editing_promotions(editor, [promotion.pk]):
        if promotion.pk:
            stored = lock(Promotion.objects.filter(pk=promotion.pk))
            if not (stored and stored[0].version == promotion.version == version):
                message = _("Someone else has changed this promotion since you opened it.")
                raise Refusal("changed_meanwhile", message)
            promotion.times_used = stored[0].times_used
        draft.check()
        if problem := draft.code_problem():
            raise ValidationError({"code": problem})
        _store(draft)
    promotion.refresh_from_db()
    return promotion


def set_paused(ids: Collection[int], editor: Editor, now: datetime, *, paused: bool) -> None:
    with editing_promotions(editor, ids):
        for promotion in lock(Promotion.objects.filter(pk__in=ids).exclude(paused=paused)):
            if promotion.is_over(now):
                message = _("“%s” has ended. Duplicate it to run it again.") % promotion
                raise Refusal("promotion_ended", message)
            promotion.paused = paused
            promotion.save(update_fields=["paused"])


def end_promotions(ids: Collection[int], editor: Editor, now: datetime) -> None:
    """At once and for good. Orders that have been placed keep their prices."""
    shop = current_shop()
    with editing_promotions(editor, ids):
        for promotion in lock(Promotion.objects.filter(pk__in=ids)):
            if promotion.is_over(now):
                continue
            promotion.ended_at = now
            if now < promotion.period(shop.zone)[0]:
                promotion.paused = True  # it never ran, so it is no sale for was-prices to count
            else:
                promotion.last_day = shop.day_of(now)
            promotion.save(update_fields=["ended_at", "paused", "last_day"])


def duplicate_promotions(ids: Collection[int], editor: Editor, now: datetime) -> list[Promotion]:
    """The copies are paused, so that none reaches a shopper before it has been looked over."""
    with editing_promotions(editor, ()):
        originals = Promotion.objects.filter(pk__in=ids).order_by("pk")
        return [_duplicate(original, now) for original in originals]


def delete_promotions(ids: Collection[int], editor: Editor) -> None:
    """Their history stays."""
    with editing_promotions(editor, ids):
        for promotion in lock(Promotion.objects.filter(pk__in=ids)):
            try:
                promotion.delete()
            except ProtectedError as error:
                message = _("Orders have used “%s”, so it stays. End it instead.") % promotion
                raise Refusal("promotion_used", message) from error


def _duplicate(original: Promotion, now: datetime) -> Promotion:
    copy = Promotion(created_at=now, **{name: getattr(original, name) for name in EDITABLE_FIELDS})
    copy.paused = True
    copy.name = _unused("name", original.name, " (%d)", MAX_NAME)
    # Without a code, a private offer would be open to all.
    copy.code = original.code and _unused("code", original.code, "-%d", MAX_CODE)
    if original.is_over(now):
        copy.first_day = copy.last_day = None
    _store(Draft(copy, Scope.of(original)))
    return copy


def _unused(field: str, value: str, numbered: str, length: int) -> str:
    suffixes = (numbered % number for number in count(2))
    values = (value[: length - len(suffix)] + suffix for suffix in suffixes)
    return next(each for each in values if not Promotion.objects.filter(**{field: each}).exists())


def _store(draft: Draft) -> None:
    promotion = draft.promotion
    promotion.save(update_fields=EDITABLE_FIELDS if promotion.pk else None)
    for name, ids in draft.scope._asdict().items():
        getattr(promotion, name).set(ids)
