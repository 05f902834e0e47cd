"""Offers that a shopper does not want to see. A guest's are kept in the session."""

from collections.abc import Collection
from typing import Any

from django.contrib.auth.signals import user_logged_in
from django.db import transaction
from django.dispatch import receiver
from django.http import HttpRequest

from shop.accounts.models import Household, User
from shop.cart.visit import Visit
from shop.core.locks import lock_one
from shop.pricing.terms import PRODUCT_KINDS, Offer

SESSION_KEY = "dismissed_offers"
# Past this many, the oldest are forgotten.
MAX_DISMISSED = 2000


def dismissed_ids(visit: Visit) -> list[int]:
    if visit.household:
        return visit.household.dismissed_offers
    return list(visit.session.get(SESSION_KEY, ()))


def dismissed_offers(visit: Visit) -> list[Offer]:
    """Those that could be brought back now, latest first."""
    offers = (advertised(visit, pk) for pk in reversed(dismissed_ids(visit)))
    return [offer for offer in offers if offer]


def advertised(visit: Visit, promotion_id: int) -> Offer | None:
    """The offer, if it is a running product offer without a code: no other is ever shown."""
    campaign = visit.till.book.campaigns.get(promotion_id)
    if campaign is None or not campaign.runs_at(visit.till.now):
        return None
    offer = campaign.offer
    return offer if offer.kind in PRODUCT_KINDS and not offer.code else None


def set_dismissed(visit: Visit, promotion_id: int, *, dismissed: bool) -> None:
    """It is only not advertised any more: the cart still gets it."""
    added = [promotion_id] if dismissed else []
    if visit.household:
        _change(visit.household, added, [promotion_id])
    else:
        visit.session[SESSION_KEY] = _changed(dismissed_ids(visit), added, [promotion_id])


@receiver(user_logged_in)
def keep_guest_dismissals(request: HttpRequest, user: User, **kwargs: Any) -> None:
    if ids := request.session.pop(SESSION_KEY, None):
        _change(user.household, ids, ids)


@transaction.atomic
def _change(household: Household, added: list[int], removed: Collection[int]) -> None:
    stored = lock_one(Household.objects.all(), household.pk).dismissed_offers
    household.dismissed_offers = _changed(stored, added, removed)
    household.save(update_fields=["dismissed_offers"])


def _changed(ids: list[int], added: list[int], removed: Collection[int]) -> list[int]:
    return [*(pk for pk in ids if pk not in removed), *added][-MAX_DISMISSED:]
