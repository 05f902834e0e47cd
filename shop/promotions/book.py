"""Loads the pricing `Book`, once a process for each revision of the promotions."""

from zoneinfo import ZoneInfo

from django.db.models import Max, Q
from django.utils import timezone

from shop.core.caching import Once
from shop.core.current import current_shop
from shop.pricing.book import Book, Campaign, Scopes
from shop.pricing.terms import PRICE_CUTS
from shop.promotions.drafts import Scope, scopes_of
from shop.promotions.models import Promotion
from shop.promotions.past_cuts import KEPT, ended_before, looked_back_to, past_cuts
from shop.promotions.services import PROMOTIONS


def current_book() -> Book:
    """It holds past and future campaigns too, so an offer starts and ends by the clock alone."""
    shop = current_shop()
    return _load(shop.revision(PROMOTIONS), shop.zone)


def campaign_of(promotion: Promotion, scope: Scope, zone: ZoneInfo) -> Campaign:
    limited = bool(promotion.limit_total or promotion.limit_per_household)
    period, products = promotion.period(zone), tuple(scope.products)
    return Campaign(promotion.offer, *period, products, scope.categories, scope.brands, limited)


@Once
def _load(revision: int, zone: ZoneInfo) -> Book:
    """All but the long ended. Age counts from the newest, so a revision has only one book."""
    promotions = Promotion.objects.filter(paused=False)
    newest = promotions.aggregate(at=Max("created_at"))["at"] or timezone.now()
    since = looked_back_to(newest)
    long_ended = ended_before(newest - KEPT) & (
        ~Q(kind__in=PRICE_CUTS, code="") | ended_before(since)
    )
    campaigns = (campaign_of(*each, zone) for each in scopes_of(promotions.exclude(long_ended)))
    return Book(campaigns, Scopes(past_cuts(since)))
