"""The ranking method that the admin chose. Each process reads it once for each change."""

from functools import lru_cache

from django.db import transaction

from recommender.offers.models import OfferRanking
from recommender.promotionrank.settings import DEFAULTS, Expansion
from shop.core.current import current_shop
from shop.core.models import Revision

OFFER_RANKING = "offer ranking"


def current_method() -> Expansion:
    revision = current_shop().revision(OFFER_RANKING)
    return _stored_method(revision) if revision else DEFAULTS.expansion


@transaction.atomic
def set_method(method: Expansion) -> None:
    Revision.objects.advance(OFFER_RANKING)
    OfferRanking(pk=1, method=method).save()


@lru_cache(maxsize=2)
def _stored_method(revision: int) -> Expansion:
    return Expansion(OfferRanking.objects.get().method)
