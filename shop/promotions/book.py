"""Loads the pricing `Book`, once a process for each revision of the promotions."""

from functools import lru_cache
from zoneinfo import ZoneInfo

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Model, OuterRef

from shop.core.current import current_shop
from shop.pricing.book import Book, Campaign
from shop.promotions.models import Promotion
from shop.promotions.services import PROMOTIONS


def current_book() -> Book:
    """It holds past and future campaigns too, so an offer starts and ends by the clock alone."""
    shop = current_shop()
    return _load(shop.revision(PROMOTIONS), shop.zone)


@lru_cache(maxsize=2)
def _load(revision: int, zone: ZoneInfo) -> Book:
    promotions = Promotion.objects.filter(paused=False).annotate(
        product_ids=_scope(Promotion.products.through, "product"),
        category_ids=_scope(Promotion.categories.through, "category"),
        brand_ids=_scope(Promotion.brands.through, "brand"),
    )
    return Book(
        Campaign(
            promotion.offer,
            *promotion.period(zone),
            product_ids=frozenset(promotion.product_ids),
            category_ids=frozenset(promotion.category_ids),
            brand_ids=frozenset(promotion.brand_ids),
            limited=bool(promotion.limit_total or promotion.limit_per_household),
        )
        for promotion in promotions.order_by("pk")
    )


def _scope(through: type[Model], field: str) -> ArraySubquery:
    return ArraySubquery(through._default_manager.filter(promotion=OuterRef("pk")).values(field))
