"""What a request showed and added. It is noted as it happens, and counted once it has succeeded."""

import logging
from collections.abc import Callable, Collection, Iterable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse

from recommender.results.buffer import Batch, Key, buffer
from recommender.results.trials import trial_of
from shop.cart.services import added_to_cart
from shop.cart.visit import GUEST_CART, Visit
from shop.catalogue.models import Product
from shop.pricing.terms import PRODUCT_KINDS, Offer

logger = logging.getLogger(__name__)


@dataclass
class Notes:
    shown: set[int] = field(default_factory=set)
    added: list[Product] = field(default_factory=list)
    was_ranked: bool = False


_notes: ContextVar[Notes | None] = ContextVar("notes", default=None)


def note_shown(offers: Iterable[Offer], *, ranked: bool) -> None:
    """Being served a ranking, even an empty one, is what enters a household in a trial."""
    if notes := _notes.get():
        notes.shown.update(offer.id for offer in offers)
        notes.was_ranked |= ranked


@receiver(added_to_cart)
def note_added(products: Collection[Product], **kwargs: Any) -> None:
    if notes := _notes.get():
        notes.added += products


def recording_middleware(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        notes = Notes()
        token = _notes.set(notes)
        try:
            response = get_response(request)
        finally:
            _notes.reset(token)
        if notes != Notes() and response.status_code < 400:
            try:
                buffer.add(events_of(Visit.of(request), notes))
            except Exception:  # no count is worth a shopper's page
                logger.exception("The offers of a page could not be counted.")
        return response

    return middleware


def events_of(visit: Visit, notes: Notes) -> Batch:
    shopper = _shopper(visit)
    if shopper is None:
        return Batch()

    def stamped(promotions: Iterable[int]) -> dict[Key, Any]:
        return {Key(pk, visit.today, shopper): visit.now for pk in promotions}

    batch = Batch(stamped(notes.shown), stamped(_promotions_on(notes.added, visit)))
    if notes.was_ranked and (trial := trial_of(visit)):
        batch.joined[trial.pk, shopper] = visit.now
    return batch


def _shopper(visit: Visit) -> int | None:
    """None for whoever is not counted. Crawlers are guests who never have a cart."""
    if visit.is_preview:
        return None
    if visit.household:
        return visit.household.pk if visit.household.personalised else None
    cart_id: int | None = visit.session.get(GUEST_CART)
    return -cart_id if cart_id else None


def _promotions_on(products: Iterable[Product], visit: Visit) -> set[int]:
    till = visit.till
    return {
        campaign.offer.id
        for product in products
        for campaign in till.book.covering(
            product.pk, till.catalogue.shelf(product.category_id).ids, product.brand_id
        )
        if campaign.offer.kind in PRODUCT_KINDS and not campaign.offer.code
        if till.is_open(campaign)
    }
