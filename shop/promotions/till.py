"""The price calculation, fed from the database."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal

from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from shop.catalogue.models import Product
from shop.catalogue.snapshot import Catalogue, current_catalogue
from shop.core.current import current_shop
from shop.core.errors import Refusal
from shop.core.models import Shop
from shop.pricing.book import Book, Campaign, Goods
from shop.pricing.quote import Delivery, Quote, quote
from shop.pricing.terms import Line, Offer
from shop.promotions import limits
from shop.promotions.book import current_book
from shop.promotions.models import normal_code

MAX_CODES = 5


@dataclass(frozen=True)
class Till:
    """Prices for one shopper at one moment. Products must come from `for_pricing`."""

    now: datetime
    household_id: int | None = None
    # Promotions that the order being amended has a use of already.
    held: Collection[int] = ()
    shop: Shop = field(default_factory=current_shop)
    book: Book = field(default_factory=current_book)
    catalogue: Catalogue = field(default_factory=current_catalogue)

    @cached_property
    def used_up(self) -> set[int]:
        if not self.book.has_limits:
            return set()
        return limits.used_up(self.household_id) - set(self.held)

    def is_open(self, campaign: Campaign) -> bool:
        if not campaign.runs_at(self.now):
            return False
        return not campaign.limited or campaign.offer.id not in self.used_up

    def can_keep(self, offer: Offer) -> bool:
        """Whether confirmed units still have an offer: yes, unless it went unused and has gone."""
        still_there = offer.id in self.book.campaigns and offer.id not in self.used_up
        return still_there or offer.id in self.held

    def line(self, product: Product, quantity: int, codes: Collection[str] = ()) -> Line:
        goods = Goods(
            id=product.pk,
            price=product.price,
            per=product.per,
            tax_rate=product.tax_rate_or(self.shop.tax_rate),
            brand_id=product.brand_id,
            category_ids=self.catalogue.shelf(product.category_id).ids,
            old_prices=product.old_prices,
        )
        return self.book.line(goods, quantity, self.now, codes, self.used_up)

    def quote(
        self, quantities: Mapping[Product, int], codes: Collection[str] = (), delivery_fee: int = 0
    ) -> Quote:
        lines = [self.line(product, quantity, codes) for product, quantity in quantities.items()]
        return self.total(lines, delivery_fee)

    def total(self, lines: Sequence[Line], delivery_fee: int = 0) -> Quote:
        return quote(
            lines,
            tax_included=self.shop.prices_include_tax,
            delivery=Delivery(delivery_fee, Decimal(self.shop.tax_rate)),
        )

    def knows_code(self, code: str) -> bool:
        """A code is secret until its promotion starts."""
        return code in self.book.by_code and self.book.by_code[code].starts <= self.now

    def code_problem(self, code: str) -> str:
        if not self.knows_code(code):
            return _("We do not know the code %s.") % code
        campaign = self.book.by_code[code]
        if not campaign.runs_at(self.now):
            return _("The code %s has expired.") % code
        if campaign.offer.id in self.used_up:
            return _("The code %s has been used up.") % code
        return ""

    def require_codes(self, typed: Iterable[str]) -> list[str]:
        codes = list(dict.fromkeys(map(normal_code, typed)))
        for code in codes:
            if problem := self.code_problem(code):
                raise Refusal("invalid_code", problem)
        return codes
