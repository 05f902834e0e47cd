"""Loads the pricing `Book`, once a process for each revision of the promotions."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.db.models import DateTimeField, Max, Min, Q
from django.db.models.functions import Cast, Coalesce
from django.utils import timezone

from shop.core.caching import Once
from shop.core.current import current_shop
from shop.pricing.book import WAS_PRICE_WINDOW, Book, Campaign, Scopes
from shop.pricing.terms import PRICE_CUTS
from shop.promotions.drafts import Scope, scopes_of
from shop.promotions.models import Promotion
from shop.promotions.past_cuts import KEPT, past_cuts
from shop.promotions.services import PROMOTIONS

# How far a day in UTC can be from the same day in the shop.
ANY_ZONE = timedelta(days=2)


def current_book() -> Book:
    """It holds past and future campaigns too, so an offer starts and ends by the clock alone."""
    shop = current_shop()
    return _load(shop.revision(PROMOTIONS), shop.zone)


def campaign_of(promotion: Promotion, scope: Scope, zone: ZoneInfo) -> Campaign:
    limited = bool(promotion.limit_total or promotion.limit_per_household)
    return Campaign(promotion.offer, *promotion.period(zone), *scope, limited=limited)


@Once
def _load(revision: int, zone: ZoneInfo) -> Book:
    """All but the long ended. Age counts from the newest, so a revision has only one book."""
    promotions = Promotion.objects.filter(paused=False)
    newest = promotions.aggregate(at=Max("created_at"))["at"] or timezone.now()
    long_ended = _ended_before(newest - KEPT)
    # A "was" price looks back from its price cut's start, however long ago that is.
    cuts = promotions.filter(kind__in=PRICE_CUTS).exclude(long_ended)
    first = cuts.aggregate(at=Min(Coalesce(Cast("first_day", DateTimeField()), "created_at")))["at"]
    since = min(first or newest, newest) - WAS_PRICE_WINDOW - ANY_ZONE
    long_ended &= ~Q(kind__in=PRICE_CUTS, code="") | _ended_before(since)
    campaigns = (campaign_of(*each, zone) for each in scopes_of(promotions.exclude(long_ended)))
    return Book(campaigns, Scopes(past_cuts(since)))


def _ended_before(moment: datetime) -> Q:
    return Q(ended_at__lt=moment) | Q(ended_at=None, last_day__lt=moment.date())
