"""Sales that a pause, an edit or a deletion has wiped out. Was-prices still count them."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

from django.db.models import QuerySet

from shop.core.current import current_shop
from shop.pricing.book import Campaign
from shop.pricing.terms import PRICE_CUTS, Kind, Offer
from shop.promotions.drafts import Scope, scopes_of
from shop.promotions.models import PastCut, Promotion

# How long a sale that has ended is remembered.
KEPT = timedelta(days=366)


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
    PastCut.objects.filter(ended_at__lt=now - KEPT).delete()


def past_cuts(since: datetime) -> Iterator[Campaign]:
    for cut in PastCut.objects.filter(ended_at__gt=since):
        offer = Offer(
            cut.promotion, Kind(cut.kind), percent=Decimal(cut.percent), amount=cut.amount
        )
        scope = Scope(*map(frozenset, (cut.products, cut.categories, cut.brands)))
        yield Campaign(offer, cut.ended_at, cut.ended_at, *scope)
