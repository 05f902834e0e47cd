"""Loads the pricing `Book`, once a process for each revision of the promotions."""

from datetime import datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from django.db.models import DateTimeField, Max, Min, Q, QuerySet
from django.db.models.functions import Cast, Coalesce

from shop.core.current import current_shop
from shop.pricing.book import WAS_PRICE_WINDOW, Book, Campaign
from shop.pricing.terms import PRICE_CUTS
from shop.promotions.drafts import Scope
from shop.promotions.models import Promotion, scope_column
from shop.promotions.services import PROMOTIONS

ENDED_KEPT = timedelta(days=366)
# How far a day in UTC can be from the same day in the shop.
ANY_ZONE = timedelta(days=2)


def current_book() -> Book:
    """It holds past and future campaigns too, so an offer starts and ends by the clock alone."""
    shop = current_shop()
    return _load(shop.revision(PROMOTIONS), shop.zone)


def campaign_of(promotion: Promotion, scope: Scope, zone: ZoneInfo) -> Campaign:
    limited = bool(promotion.limit_total or promotion.limit_per_household)
    return Campaign(promotion.offer, *promotion.period(zone), *scope, limited=limited)


@lru_cache(maxsize=2)
def _load(revision: int, zone: ZoneInfo) -> Book:
    promotions = _remembered().annotate(
        product_ids=scope_column("products", "product"),
        category_ids=scope_column("categories", "category"),
        brand_ids=scope_column("brands", "brand"),
    )
    campaigns = []
    for each in promotions.order_by("pk"):
        scope = Scope(*map(frozenset, (each.product_ids, each.category_ids, each.brand_ids)))
        campaigns.append(campaign_of(each, scope, zone))
    return Book(campaigns)


def _remembered() -> QuerySet[Promotion]:
    """All but the long ended. Age counts from the newest, so a revision has only one book."""
    promotions = Promotion.objects.filter(paused=False)
    if (newest := promotions.aggregate(at=Max("created_at"))["at"]) is None:
        return promotions
    long_ended = _ended_before(newest - ENDED_KEPT)
    # A "was" price looks back from its price cut's start, however long ago that is.
    cuts = promotions.filter(kind__in=PRICE_CUTS).exclude(long_ended)
    first = cuts.aggregate(at=Min(Coalesce(Cast("first_day", DateTimeField()), "created_at")))["at"]
    if first is not None:
        open_cut = Q(kind__in=PRICE_CUTS, code="")
        long_ended &= ~open_cut | _ended_before(first - WAS_PRICE_WINDOW - ANY_ZONE)
    return promotions.exclude(long_ended)


def _ended_before(moment: datetime) -> Q:
    return Q(ended_at__lt=moment) | Q(ended_at=None, last_day__lt=moment.date())
