"""Every product's price as its tile shows it now, as arrays to sort and filter by."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np
from django.db.models import Count, Max

from recommender.arrays import Floats, Ints
from recommender.coverage import Coverage, coverage
from shop.catalogue.display import unit_price
from shop.catalogue.models import PRICED_PER, PriceChange, Product
from shop.catalogue.snapshot import BATCH, Catalogue, catalogue_cache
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
    amounts, per, units = np.zeros((3, len(catalogue.ids)), np.int64)
    unit_ratios = np.zeros(len(catalogue.ids))
    numbers: dict[str, int] = {}

    @cache
    def measured(size: str, sold_by: str) -> tuple[int, int, float]:
        scaled = unit_price(_SCALE, size, sold_by)
        return (
            PRICED_PER[sold_by],
            numbers.setdefault(scaled.per, len(numbers)),
            scaled.amount / _SCALE,
        )

    products = Product.objects.order_by("pk").values_list("pk", "price", "sold_by")
    for pk, price, sold_by in products.iterator(BATCH):
        if (row := catalogue.rows.get(pk)) is not None:
            amounts[row] = price
            per[row], units[row], unit_ratios[row] = measured(catalogue.listings[row].size, sold_by)
    return Prices(amounts, per, units, unit_ratios)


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
