"""Basket and delivery offers. They have no product to rank, so they are shown as progress."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from shop.cart.contents import Contents
from shop.core.current import format_money
from shop.pricing.terms import PRODUCT_KINDS, Offer
from shop.promotions.wording import terms


@dataclass(frozen=True)
class BasketOffer:
    offer: Offer
    # Whether it covers only some products.
    scoped: bool
    # On the cart's lines that it covers.
    spend: int
    applied: bool

    @property
    def terms(self) -> str:
        return (
            _("%s, on selected products") % terms(self.offer) if self.scoped else terms(self.offer)
        )

    @property
    def missing(self) -> int:
        return max(0, self.offer.min_spend - self.spend)

    @property
    def progress(self) -> str:
        if self.applied:
            return _("Your cart qualifies")
        if self.missing and self.spend:
            return _("Spend %s more") % format_money(self.missing)
        return _("Another offer is used instead") if self.spend else ""


def basket_offers(contents: Contents) -> list[BasketOffer]:
    """Those that are open to this shopper and need no code, lowest threshold first."""
    till = contents.till
    campaigns = [
        campaign
        for campaign in till.book.campaigns.values()
        if campaign.offer.kind not in PRODUCT_KINDS and not campaign.offer.code
        if till.is_open(campaign)
    ]
    # Any fee will do to see whether an offer would waive it.
    quote = contents.with_delivery(1)
    return [
        BasketOffer(
            campaign.offer,
            campaign.scoped,
            sum(each.spend for each in quote.lines if campaign.offer in each.line.offers),
            applied=campaign.offer in quote.offers,
        )
        for campaign in sorted(campaigns, key=lambda each: each.offer.min_spend)
    ]
