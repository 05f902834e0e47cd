"""The promotions that are open to a shopper, in PromotionRank order."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _

from recommender.advisor import Advisor
from recommender.offers.coverage import coverage
from recommender.promotionrank.expansion import expand_pool
from recommender.promotionrank.pool import create_pool
from recommender.promotionrank.ranking import Offer, Pairs, Reason, rank_promotions
from recommender.promotionrank.scores import rank_scores
from recommender.search.matching import Match
from shop.storefront.tiles import Tile, load_tiles

BESIDE_CART = 5
# Some of the best may be sold out, or repeat a type.
CANDIDATES = 15


@dataclass(frozen=True)
class Suggestion:
    promotion_id: int
    name: str
    score: float
    tile: Tile


def rank_offers(
    advisor: Advisor, listed: Sequence[Match] = (), limit: int | None = None
) -> list[Offer]:
    """Each open promotion once, with the product that suits best and is not in the cart yet."""
    knowledge, till, rows = advisor.knowledge, advisor.visit.till, advisor.catalogue.rows
    in_cart = np.array([rows[pk] for pk in advisor.visit.contents.by_id if pk in rows], np.int64)
    covered = coverage(advisor.catalogue, till.book)
    now = till.now.timestamp()
    kept = (covered.starts <= now) & (now < covered.ends) & ~np.isin(covered.rows, in_cart)
    if till.used_up:
        kept &= ~np.isin(covered.promotions, list(till.used_up))
    products = covered.rows[kept]
    demand = advisor.demand[products]

    entries = [(knowledge.types[match.hits.rows], match.hits.scores) for match in listed]
    pool = expand_pool(create_pool(knowledge.types[in_cart], entries), knowledge.co_purchases)
    return rank_promotions(
        Pairs(covered.promotions[kept], products, knowledge.types[products], demand),
        pool,
        rank_scores(pool, knowledge.co_purchases),
        knowledge.co_purchases,
        # With no cart and no list the paper has nothing to rank by.
        factor=None if len(pool.types) else demand,
        limit=limit,
    )


def present(
    advisor: Advisor, offers: Sequence[Offer], listed: Sequence[Match] = ()
) -> list[Suggestion]:
    """Those that can be bought and would save something, each with its reason."""
    ids = advisor.catalogue.ids[[offer.product for offer in offers]].tolist()
    tiles = load_tiles(advisor.visit, ids)
    entries = {
        int(type_id): match.entry.query
        for match in listed
        for type_id in advisor.knowledge.types[match.hits.rows]
    }
    suggestions, shown = [], set()
    for pk, offer in zip(ids, offers, strict=True):
        tile = tiles.get(pk)
        if tile and pk not in shown and advisor.visit.may_suggest(tile.product) and tile.badges:
            shown.add(pk)
            tile.reason = _reason(advisor, offer, entries)
            name = advisor.visit.till.book.campaigns[offer.promotion].offer.name
            suggestions.append(Suggestion(offer.promotion, name, offer.score, tile))
    return suggestions


def offers_beside_cart(advisor: Advisor, listed: Sequence[Match] = ()) -> list[Suggestion]:
    """The best five, with a second of one type only if there are too few types."""
    ranked = rank_offers(advisor, listed, 4 * CANDIDATES)
    firsts = {advisor.knowledge.types[offer.product]: offer for offer in reversed(ranked)}
    varied = sorted(
        ranked, key=lambda offer: firsts[advisor.knowledge.types[offer.product]] is not offer
    )
    return present(advisor, varied[:CANDIDATES], listed)[:BESIDE_CART]


def _reason(advisor: Advisor, offer: Offer, entries: dict[int, str]) -> str:
    if offer.source is None:
        bought = advisor.fit and advisor.fit.has_bought(advisor.catalogue.ids[offer.product])
        return _("You have bought this before") if bought else ""
    source = advisor.catalogue.type_name(offer.source)
    if offer.reason is Reason.EXPANDED:
        return _("Often bought with %s") % _in_sentence(source)
    if offer.source in entries:
        return _("On your list: %s") % entries[offer.source]
    return _("You have %s in your cart") % _in_sentence(source)


def _in_sentence(name: str) -> str:
    return name if name[1:2].isupper() else name[:1].lower() + name[1:]
