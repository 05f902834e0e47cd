"""The running promotions, as each process keeps them for ranking.

Prices in here may be a few minutes old. They only steer the ranking: whatever is
shown is checked against the product as it is now.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
from django.dispatch import receiver
from django.utils import timezone

from recommender.arrays import Floats, Ints, Mask
from recommender.coverage import Coverage, coverage, read_coverage
from recommender.household.tables import locate
from recommender.knowledge import Knowledge, current_knowledge
from recommender.promotionrank.inputs import Assortment, Pairs
from shop.catalogue.models import Product, SoldBy
from shop.catalogue.snapshot import Catalogue, catalogue_cache
from shop.core.signals import process_started
from shop.core.statements import many_ids
from shop.pricing.book import Book
from shop.pricing.terms import MULTIBUYS, PRICE_CUTS, Kind, Offer
from shop.promotions.book import current_book

MAX_AGE_SECONDS = 600
_GOODS = np.dtype([("id", np.int64), ("price", float), ("weighed", bool)])


@dataclass(frozen=True, eq=False)
class Market:
    book: Book
    # Timestamps between which it holds: no promotion starts or ends.
    since: float
    until: float
    assortment: Assortment
    pairs: Pairs


def current_market(
    knowledge: Knowledge, book: Book, now: datetime, *, preview: bool = False
) -> Market:
    latest, moment = _latest(knowledge), now.timestamp()
    market = latest.get(preview)
    if not (market and market.book is book and market.since <= moment < market.until):
        covered = (read_coverage if preview else coverage)(knowledge.catalogue, book)
        market = latest[preview] = _read_market(knowledge, book, covered, moment)
    return market


@catalogue_cache()
def _latest(knowledge: Knowledge) -> dict[bool, Market]:
    """By whether it is for a preview, which must not displace the shoppers' market."""
    return {}


@receiver(process_started)
def load_market(**kwargs: Any) -> None:
    current_market(current_knowledge(), current_book(), timezone.now())


def _read_market(knowledge: Knowledge, book: Book, covered: Coverage, now: float) -> Market:
    catalogue, assortment = knowledge.catalogue, _assortment(knowledge)
    running = covered.running_at(now)
    promotions, rows = covered.promotions[running], covered.rows[running]
    goods = _read_goods(catalogue, np.unique(rows))
    depths = _depths(book, promotions, rows, goods["price"][rows], goods["weighed"][rows])
    saves = depths > 0

    changes = np.append(covered.starts, covered.ends)
    return Market(
        book,
        since=changes[changes <= now].max(initial=now - MAX_AGE_SECONDS),
        until=changes[changes > now].min(initial=now + MAX_AGE_SECONDS),
        assortment=assortment,
        pairs=Pairs.of(assortment, promotions[saves], rows[saves], depths[saves]),
    )


@catalogue_cache()
def _assortment(knowledge: Knowledge) -> Assortment:
    popularity = knowledge.probabilities(None)
    return Assortment.of(knowledge.catalogue.listings, popularity, knowledge.co_purchases)


def _read_goods(catalogue: Catalogue, rows: Ints) -> "np.ndarray[tuple[int], np.dtype[np.void]]":
    """By row; filled in for these rows only."""
    products = Product.objects.filter(pk__any=many_ids(catalogue.ids[rows].tolist()))
    read = np.array(
        [
            (pk, price, sold_by != SoldBy.PIECE)
            for pk, price, sold_by in products.values_list("pk", "price", "sold_by")
        ],
        _GOODS,
    )
    goods = np.zeros(len(catalogue.ids), _GOODS)
    places, listed = locate(catalogue.ids, read["id"])
    goods[places] = read[listed]
    return goods


def _depths(book: Book, promotions: Ints, rows: Ints, prices: Floats, weighed: Mask) -> Floats:
    """The share of the price that each pair saves: 0 if it never would, or another cut beats it."""
    ids, places = np.unique(promotions, return_inverse=True)
    campaigns = [book.campaigns[pk] for pk in ids.tolist()]
    share, amount = np.array([_terms(each.offer) for each in campaigns]).reshape(-1, 2)[places].T
    is_multibuy = np.array([each.offer.kind in MULTIBUYS for each in campaigns], bool)[places]
    depths: Floats = np.clip(share + amount / np.maximum(prices, 1), 0, 1)
    depths[(prices == 0) | (weighed & is_multibuy)] = 0

    for_all = [
        each.offer.kind in PRICE_CUTS and not (each.limited or each.offer.min_spend)
        for each in campaigns
    ]
    # At the till, the older of two equal offers wins.
    merits = depths - 1e-12 * places
    best_cuts = np.zeros(rows.max(initial=0) + 1)
    np.maximum.at(best_cuts, rows, merits * np.array(for_all, bool)[places])
    depths[merits < best_cuts[rows]] = 0
    return depths


def _terms(offer: Offer) -> tuple[float, float]:
    """A unit saves this share of its price, plus this amount."""
    match offer.kind:
        case Kind.PERCENT_OFF:
            return float(offer.percent) / 100, 0
        case Kind.AMOUNT_OFF:
            return 0, offer.amount
        case Kind.N_FOR_M:
            return 1 - offer.pay / offer.buy, 0
        case Kind.N_FOR_PRICE:
            return 1, -offer.amount / offer.buy
        case _:  # a fixed price
            return 1, -offer.amount
