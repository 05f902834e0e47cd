"""What one piece, kg or pound costs, and what may truly be said of its offers."""

from dataclasses import replace
from functools import lru_cache

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from shop.core.current import current_shop, format_money
from shop.pricing.quote import quote
from shop.pricing.terms import PRICE_CUTS, Kind, Line, Offer
from shop.promotions.wording import headline, terms


class PriceTag:
    def __init__(self, line: Line) -> None:
        self._line, self._priced = line, quote([line]).lines[0]
        self.price = self._priced.spend
        # Only where a saving may be claimed.
        self.was = self.price + self._priced.saving if self._priced.saving else None
        cuts = [share.offer for share in self._priced.product_shares]
        further = [offer for offer in line.offers if self._would_save(offer)]
        # Offers' ids and words: the cut that is in the price, then those that would lower it.
        self.claims = [(offer.id, self._cut_text(offer)) for offer in cuts] + [
            (offer.id, self._further_text(offer)) for offer in further
        ]

    def _cut_text(self, offer: Offer) -> str:
        if not self._overstates(offer):
            return headline(offer)
        return _("Save %s") % format_money(self._priced.saving) if self.was else _("Offer price")

    def _further_text(self, offer: Offer) -> str:
        if offer.kind in PRICE_CUTS and self._overstates(offer):
            price = self._line.price - self._line.cut(offer, self._line.quantity)
            offer = replace(offer, kind=Kind.FIXED_PRICE, amount=price)
        return terms(offer)

    def _overstates(self, cut: Offer) -> bool:
        """Whether its headline counts from a raised price, or takes off more than there is."""
        too_much = cut.kind is Kind.AMOUNT_OFF and cut.amount > self._line.price
        return too_much or self._line.was is not None

    def _would_save(self, offer: Offer) -> bool:
        if offer.kind in PRICE_CUTS:
            return self._line.cut(offer, self._line.quantity) > self._priced.discount
        group = replace(self._line, quantity=offer.buy, offers=(replace(offer, min_spend=0),))
        return quote([group]).discount > self._priced.discount * offer.buy


def price_tag(line: Line) -> PriceTag:
    """The line holds the price and the terms as they are now, so a kept tag is never stale."""
    return _price_tag(line, current_shop().currency, get_language())


@lru_cache(maxsize=4096)
def _price_tag(line: Line, _currency: str, _language: str) -> PriceTag:
    return PriceTag(line)
