"""A proposal's tile and worked basket, from the best sellers that it covers."""

import heapq
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, islice
from math import ceil

from django.db.models import Max

from recommender.desk.proposal import Proposal
from shop.cart.contents import Contents, Item
from shop.catalogue.models import Product
from shop.delivery.models import SlotPattern
from shop.pricing.quote import Quote
from shop.pricing.terms import PRODUCT_KINDS, Kind, Offer
from shop.storefront.tiles import Tile, load_tiles

CANDIDATES = 12
BASKET_PRODUCTS = 3
# Other offers take a varying share off as a basket grows, so it may have to grow again.
MAX_GROWTHS = 5


@dataclass(frozen=True)
class Basket:
    items: Sequence[Item]
    # There is a delivery fee only for an offer that waives one.
    fee: int
    quote: Quote
    # What this promotion takes off, and what each other does.
    discount: int
    others: dict[Offer, int]


class Example:
    def __init__(self, proposal: Proposal) -> None:
        self.proposal, self.offer, self.visit = proposal, proposal.offer, proposal.visit()

    @cached_property
    def tile(self) -> Tile | None:
        """Basket and delivery offers are not shown on tiles."""
        return self._tiles[0] if self._tiles and self.offer.kind in PRODUCT_KINDS else None

    @cached_property
    def basket(self) -> Basket | None:
        """About the least that earns the offer, priced with all the others that run then."""
        if not self._tiles:
            return None
        products = [tile.product for tile in self._tiles[:BASKET_PRODUCTS]]
        quantities: dict[Product, int] = {}
        for product in islice(cycle(products), self.offer.buy or len(products)):
            quantities[product] = quantities.get(product, 0) + product.per
        contents = self._grown_to_minimum(quantities)
        quote = contents.with_delivery(self.delivery_fee)
        shares = [share for line in quote.lines for share in line.shares]
        shares += [quote.waiver] if quote.waiver else []
        amounts: Counter[Offer] = Counter()
        for share in shares:
            amounts[share.offer] += share.amount
        discount = amounts.pop(self.offer, 0)
        return Basket(contents.items, self.delivery_fee, quote, discount, dict(amounts))

    @cached_property
    def delivery_fee(self) -> int:
        if self.offer.kind is not Kind.FREE_DELIVERY:
            return 0
        shop = self.visit.till.shop
        dearest: int = SlotPattern.objects.aggregate(fee=Max("fee", default=0))["fee"]
        return shop.delivery_fee or dearest or shop.collection_fee

    @cached_property
    def _tiles(self) -> list[Tile]:
        """Best sellers first, of those that it saves on if there are any."""
        proposal, rows = self.proposal, self.proposal.rows
        if self.offer.kind in PRODUCT_KINDS:
            rows = {row for row, price in proposal.prices.items() if proposal.depths[price]} or rows
        sales = proposal.knowledge.log_prior.tolist()
        best = heapq.nlargest(CANDIDATES, rows, key=sales.__getitem__)
        tiles = load_tiles(self.visit, proposal.catalogue.ids[best]).values()
        return sorted(tiles, key=lambda tile: not (tile.product.available and tile.product.price))

    def _grown_to_minimum(self, quantities: dict[Product, int]) -> Contents:
        codes = [self.offer.code] if self.offer.code else []
        contents = Contents(self.visit.till, quantities, codes)
        for _ in range(MAX_GROWTHS):
            quote = contents.quote
            spend = quote.subtotal if self.offer.kind in PRODUCT_KINDS else quote.spend
            if not 0 < spend < self.offer.min_spend:
                break
            times = self.offer.min_spend / spend
            grown = {
                product: min(product.max_quantity, ceil(times * held / product.per) * product.per)
                for product, held in contents.quantities.items()
            }
            contents = Contents(self.visit.till, grown, codes)
        return contents
