"""Every product's price as its tile shows it now, as arrays to sort and filter by."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from django.db.models import Count, Max

from recommender.arrays import Floats, Ints
from recommender.coverage import Coverage, coverage
from shop.catalogue.display import unit_price
from shop.catalogue.models import PRICED_PER, PriceChange, Product, SoldBy
from shop.catalogue.snapshot import Catalogue, catalogue_cache
from shop.pricing.terms import PRICE_CUTS, Line, Offer
from shop.promotions.till import Till

# A price so high that its unit price gives the ratio of the two without rounding.
_SCALE = 10**12


@dataclass(frozen=True, eq=False)
class Prices:
    """All (rows,)."""

    amounts: Ints
    # The quantity that an amount is for.
    per: Ints
    # A number for each of kg, litre, piece and so on, and the unit price over the price.
    units: Ints
    unit_ratios: Floats

    @cached_property
    def unit_prices(self) -> Floats:
        return self.amounts * self.unit_ratios


def prices_now(till: Till) -> Prices:
    """One query, unless a price has changed or a price cut has begun or ended."""
    changes = PriceChange.objects.aggregate(count=Count("pk"), last=Max("pk"))
    shelf = _shelf_prices(till.catalogue, (changes["count"], changes["last"], till.shop.units))
    cuts = frozenset(offer for offer in _open_offers(till) if offer.kind in PRICE_CUTS)
    return _after_cuts(shelf, coverage(till.catalogue, till.book), cuts)


def rows_on_offer(till: Till) -> Ints:
    covered = coverage(till.catalogue, till.book)
    return covered.rows[np.isin(covered.promotions, [offer.id for offer in _open_offers(till)])]


def _open_offers(till: Till) -> list[Offer]:
    campaigns = till.book.campaigns.values()
    return [each.offer for each in campaigns if not each.offer.code and till.is_open(each)]


@catalogue_cache()
def _shelf_prices(catalogue: Catalogue, stamp: object) -> Prices:
    _after_cuts.cache_clear()  # each entry would keep old prices alive
    stored = {row[0]: row for row in Product.objects.values_list("pk", "price", "sold_by")}
    products = [stored.get(each.id, (each.id, 0, SoldBy.PIECE)) for each in catalogue.listings]
    packs = [(each.size, row[2]) for each, row in zip(catalogue.listings, products, strict=True)]
    scaled = {pack: unit_price(_SCALE, *pack) for pack in set(packs)}
    numbers = {unit: n for n, unit in enumerate(sorted({each.per for each in scaled.values()}))}
    return Prices(
        amounts=np.array([price for _, price, _ in products], np.int64),
        per=np.array([PRICED_PER[sold_by] for _, sold_by in packs], np.int64),
        units=np.array([numbers[scaled[pack].per] for pack in packs], np.int64),
        unit_ratios=np.array([scaled[pack].amount / _SCALE for pack in packs]),
    )


@lru_cache(maxsize=8)
def _after_cuts(shelf: Prices, covered: Coverage, cuts: frozenset[Offer]) -> Prices:
    amounts = shelf.amounts.copy()
    for offer in cuts:
        rows = covered.rows[covered.promotions == offer.id]
        rows = rows[shelf.amounts[rows] >= offer.min_spend]
        goods = list(zip(shelf.amounts[rows].tolist(), shelf.per[rows].tolist(), strict=True))
        left = {
            (price, per): price - Line(0, price, per, per).cut(offer, per)
            for price, per in set(goods)
        }
        amounts[rows] = np.minimum(amounts[rows], [left[each] for each in goods])
    return Prices(amounts, shelf.per, shelf.units, shelf.unit_ratios)
