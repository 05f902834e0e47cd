"""The shop as it would be with a draft saved. Everything that a preview says is read from this."""

from copy import copy
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from recommender.coverage import rows_in_scope
from recommender.knowledge import current_knowledge
from shop.accounts.models import Household
from shop.cart.visit import Visit
from shop.catalogue.models import PRICED_PER, Product
from shop.catalogue.snapshot import Catalogue, catalogue_cache
from shop.core.current import current_shop
from shop.core.statements import many_ids
from shop.pricing.book import Book, Campaign
from shop.pricing.quote import quote
from shop.pricing.terms import Line, Offer
from shop.promotions.book import campaign_of, current_book
from shop.promotions.drafts import Draft
from shop.promotions.till import Till

# Above every real id, as the one that it gets will be: of two equal offers the older wins.
UNSAVED_ID = 2**31 - 1


class Price(NamedTuple):
    amount: int
    per: int

    def line(self, units: int, *offers: Offer) -> Line:
        return Line(0, self.amount, units * self.per, self.per, offers=offers)


class Proposal:
    """The draft has been checked. A paused one is shown as it would run."""

    def __init__(self, draft: Draft, now: datetime) -> None:
        self.draft, self.now = draft, now
        self.knowledge = current_knowledge()
        self.catalogue = self.knowledge.catalogue
        promotion = copy(draft.promotion)
        if promotion.pk is None:
            promotion.pk, promotion.created_at = UNSAVED_ID, now
        self.campaign = campaign_of(promotion, draft.scope, current_shop().zone)
        self.offer = self.campaign.offer
        self.saved_book = current_book()

    @cached_property
    def moment(self) -> datetime:
        """Of those at which it runs, the nearest to now."""
        starts, ends = self.campaign.starts, self.campaign.ends
        return max(starts, min(self.now, ends - timedelta(seconds=1)) if ends else self.now)

    @cached_property
    def others(self) -> list[Campaign]:
        return [
            campaign
            for campaign in self.saved_book.campaigns.values()
            if campaign.offer.id != self.offer.id
            and not (self.offer.code and campaign.offer.code == self.offer.code)
        ]

    @cached_property
    def book(self) -> Book:
        return Book([*self.others, self.campaign], self.saved_book.past_cuts)

    def visit(self, household: Household | None = None) -> Visit:
        """With an empty cart. Nothing is stored, and nothing counts toward results."""
        visit = Visit(household, self.now, as_of=self.moment)
        visit.till = Till(self.moment, household.pk if household else None, book=self.book)
        visit.cart = None
        return visit

    @cached_property
    def rows(self) -> set[int]:
        """The catalogue's rows that it covers and that are on sale."""
        on_sale = set(self.catalogue.on_sale.nonzero()[0].tolist())
        if not self.campaign.scoped:
            return on_sale
        alone = Book([self.campaign])
        return rows_in_scope(self.catalogue, alone, [self.campaign])[self.campaign] & on_sale

    def rows_shared_with(self, other: Campaign) -> set[int]:
        return (
            self.rows & _scopes(self.catalogue, self.saved_book)[other]
            if other.scoped
            else self.rows
        )

    @cached_property
    def prices(self) -> dict[int, Price]:
        """By row."""
        ids = many_ids(self.catalogue.ids[list(self.rows)].tolist())
        products = Product.objects.filter(pk__any=ids).values_list("pk", "price", "sold_by")
        rows = self.catalogue.rows
        return {rows[pk]: Price(price, PRICED_PER[sold_by]) for pk, price, sold_by in products}

    @cached_property
    def depths(self) -> dict[Price, float]:
        """For a product offer: the share that it takes off at each price, with no other offer."""
        offer = unconditional(self.offer)
        quotes = {
            price: quote([price.line(offer.buy or 1, offer)]) for price in set(self.prices.values())
        }
        return {price: each.discount / (each.subtotal or 1) for price, each in quotes.items()}


def unconditional(offer: Offer) -> Offer:
    return replace(offer, min_spend=0)


@catalogue_cache()
def _scopes(catalogue: Catalogue, book: Book) -> dict[Campaign, set[int]]:
    scoped = (campaign for campaign in book.campaigns.values() if campaign.scoped)
    return rows_in_scope(catalogue, book, scoped)
