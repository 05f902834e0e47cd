"""Sales that a pause, an edit or a deletion has wiped out. Was-prices still count them."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

from django.db.models import DateTimeField, Min, Q, QuerySet
from django.db.models.functions import Cast, Coalesce

from shop.core.current import current_shop
from shop.pricing.book import WAS_PRICE_WINDOW, Campaign
from shop.pricing.terms import PRICE_CUTS, Kind, Offer
from shop.promotions.drafts import Scope, scopes_of
from shop.promotions.models import PastCut, Promotion

# How long a sale that has ended is remembered.
KEPT = timedelta(days=366)
# How far a day in UTC can be from the same day in the shop.
ANY_ZONE = timedelta(days=2)


class Run(NamedTuple):
    """A price cut that was open to all, as far as it has run."""

    offer: Offer
    scope: Scope
    until: datetime


def runs_of(promotions: QuerySet[Promotion], now: datetime) -> dict[int, Run]:
    zone = current_shop().zone
    cuts = promotions.filter(kind__in=PRICE_CUTS, paused=False, code="")
    runs = {}
    for promotion, scope in scopes_of(cuts.exclude(min_spend__gt=0)):
        starts, ends = promotion.period(zone)
        if starts < (until := min(ends or now, now)):
            runs[promotion.pk] = Run(promotion.offer, scope, until)
    return runs


def keep_wiped(before: Mapping[int, Run], after: Mapping[int, Run], now: datetime) -> None:
    PastCut.objects.bulk_create(
        PastCut(
            promotion=pk,
            kind=run.offer.kind,
            percent=run.offer.percent,
            amount=run.offer.amount,
            ended_at=run.until,
            **{name: sorted(ids) for name, ids in run.scope._asdict().items()},
        )
        for pk, run in before.items()
        if run != after.get(pk)
    )
    PastCut.objects.filter(ended_at__lt=min(now - KEPT, looked_back_to(now))).delete()


def looked_back_to(now: datetime) -> datetime:
    """A "was" price looks back from its price cut's start, however long ago that is."""
    cuts = Promotion.objects.filter(paused=False, kind__in=PRICE_CUTS)
    start = Coalesce(Cast("first_day", DateTimeField()), "created_at")
    first = cuts.exclude(ended_before(now - KEPT)).aggregate(at=Min(start))["at"]
    earliest: datetime = min(first or now, now)
    return earliest - WAS_PRICE_WINDOW - ANY_ZONE


def ended_before(moment: datetime) -> Q:
    return Q(ended_at__lt=moment) | Q(ended_at=None, last_day__lt=moment.date())


def past_cuts(since: datetime) -> Iterator[Campaign]:
    for cut in PastCut.objects.filter(ended_at__gt=since):
        offer = Offer(
            cut.promotion, Kind(cut.kind), percent=Decimal(cut.percent), amount=cut.amount
        )
        scope = Scope(*map(frozenset, (cut.products, cut.categories, cut.brands)))
        yield Campaign(offer, cut.ended_at, cut.ended_at, *scope)
