"""Loads the pricing `Book`, once a process for each revision of the promotions."""

from functools import lru_cache
from zoneinfo import ZoneInfo

from shop.core.current import current_shop
from shop.pricing.book import Book, Campaign
from shop.promotions.drafts import Scope
from shop.promotions.models import Promotion, scope_column
from shop.promotions.services import PROMOTIONS


def current_book() -> Book:
    """It holds past and future campaigns too, so an offer starts and ends by the clock alone."""
    shop = current_shop()
    return _load(shop.revision(PROMOTIONS), shop.zone)


def campaign_of(promotion: Promotion, scope: Scope, zone: ZoneInfo) -> Campaign:
    limited = bool(promotion.limit_total or promotion.limit_per_household)
    return Campaign(promotion.offer, *promotion.period(zone), *scope, limited=limited)


@lru_cache(maxsize=2)
def _load(revision: int, zone: ZoneInfo) -> Book:
    promotions = Promotion.objects.filter(paused=False).annotate(
        product_ids=scope_column("products", "product"),
        category_ids=scope_column("categories", "category"),
        brand_ids=scope_column("brands", "brand"),
    )
    campaigns = []
    for each in promotions.order_by("pk"):
        scope = Scope(*map(frozenset, (each.product_ids, each.category_ids, each.brand_ids)))
        campaigns.append(campaign_of(each, scope, zone))
    return Book(campaigns)
