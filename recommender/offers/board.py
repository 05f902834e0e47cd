"""One shopper's offers: ranked in memory, then checked against the products as they are now."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from recommender.advisor import Advisor
from recommender.arrays import Ints, Mask
from recommender.household.tables import largest
from recommender.offers.dismissals import dismissed_ids
from recommender.offers.market import Market, current_market
from recommender.offers.method import current_method
from recommender.offers.nudges import Nudge, nudges
from recommender.offers.stock import first_available, sold_out_ids
from recommender.offers.wording import in_words
from recommender.promotionrank.five import CART_PLACES, choose_five
from recommender.promotionrank.inputs import Shopper, as_pool_types
from recommender.promotionrank.ranking import Ranking, rank, rank_plainly
from recommender.promotionrank.reasons import reason_for
from recommender.promotionrank.settings import Expansion, PromotionRankSettings
from recommender.results.trials import gets_plain_ranking
from recommender.search.current import current_list
from shop.cart.visit import Visit
from shop.catalogue.models import Product
from shop.core.current import format_money
from shop.core.statements import many_ids
from shop.pricing.terms import Offer
from shop.promotions.wording import headline
from shop.storefront.tiles import Badge, Tile, load_tiles

# How deep each queue of spares goes.
SPARES = 100


@dataclass(frozen=True)
class Suggestion:
    badge: Badge
    tile: Tile
    reason: str
    score: float = 0
    # What one more would save, if the cart is one short of this multibuy.
    one_more_saves: int | None = None


class Board:
    """`visit.part(Board)`. The method is the shop's, unless another is being tried."""

    def __init__(
        self, visit: Visit, method: Expansion | None = None, market: Market | None = None
    ) -> None:
        self.visit, self.advisor = visit, visit.part(Advisor)
        self.listed = current_list(visit)
        self.settings = PromotionRankSettings(expansion=method or current_method())
        self.market = market or current_market(
            self.advisor.knowledge, visit.till.book, visit.till.now, preview=visit.is_preview
        )
        self.pairs = self.market.pairs
        # By row. None for a product that has gone off sale.
        self._tiles: dict[int, Tile | None] = {}

    @cached_property
    def ranking(self) -> Ranking:
        advisor, assortment = self.advisor, self.market.assortment
        if gets_plain_ranking(self.visit):
            return rank_plainly(assortment, self.pairs, advisor.cart_rows)
        shopper = Shopper(
            advisor.knowledge.probabilities(advisor.fit) if advisor.fit else assortment.popularity,
            assortment.bought_by(advisor.fit),
            advisor.cart_rows,
            [(as_pool_types(entry.type_ids), entry.scores) for entry in self.listed],
        )
        return rank(assortment, self.pairs, shopper, self.settings)

    def beside_cart(self) -> list[Suggestion]:
        """Multibuys that are one short, then the best of the rest: five in all."""
        if not len(self.pairs.rows):
            return []
        return [*map(self._nudging, self._nudges), *self._present(self._settle_five())]

    def would_show(self, promotion_id: int, sold_out: Ints) -> bool:
        """Whether it is among the five. Those who ask of many shoppers read `sold_out` once."""
        five = self._choose(self._open & ~self.ranking.among(sold_out))
        own = [pair for pair in five if self.pairs.promotions[pair] == promotion_id]
        self._load(own)
        return any(map(self._badge, own))

    @cached_property
    def ranked(self) -> Ints:
        """One pair for each promotion that this shopper can have, best first."""
        return self.ranking.best_first(self._open & ~self._unavailable)

    def page(self, pairs: Sequence[int], *, with_five: bool = False) -> list[Suggestion]:
        """Some of `ranked`. `with_five` reads the products for `beside_cart` in the same query."""
        self._load([*pairs, *(self._choose(self._open & ~self._unavailable) if with_five else ())])
        return self._present(pairs)

    @cached_property
    def _nudges(self) -> list[Nudge]:
        dismissed = dismissed_ids(self.visit)

        def may_show(offer: Offer, product: Product) -> bool:
            return offer.id not in dismissed and self.visit.may_suggest(product)

        return list(islice(nudges(self.visit.contents, may_show), CART_PLACES))

    @cached_property
    def _open(self) -> Mask:
        """As far as is known without a query."""
        closed = [*self.visit.till.used_up, *dismissed_ids(self.visit)]
        return self.advisor.welcome.take(self.pairs.rows) & ~np.isin(self.pairs.promotions, closed)

    @cached_property
    def _unavailable(self) -> Mask:
        """The pairs whose products are sold out, in one query."""
        return self.ranking.among(self.advisor.rows(sold_out_ids()))

    def _settle_five(self) -> list[int]:
        """Stock is not in memory, and a page can spare one query however much is sold out."""
        if "_unavailable" in vars(self):
            five = self._choose(self._open & ~self._unavailable)
            self._load(five)
            return five
        five = self._choose(self._open)
        self._load_with_spares(five)
        if all(map(self._badge, five)):
            return five
        loaded = self._open & self.ranking.among(np.array(list(self._tiles), np.int64))
        sound = np.zeros_like(loaded)
        sound[[pair for pair in np.flatnonzero(loaded).tolist() if self._badge(pair)]] = True
        return self._choose(sound)

    def _choose(self, is_open: Mask) -> list[int]:
        taken = [
            (nudge.offer.id, row)
            for nudge in self._nudges
            for row in self.advisor.rows([nudge.product.pk]).tolist()
        ]
        return choose_five(self.ranking, is_open, taken)

    def _load(self, pairs: Iterable[int]) -> None:
        rows = {int(self.pairs.rows[pair]) for pair in pairs} - self._tiles.keys()
        ids = {row: int(self.advisor.catalogue.ids[row]) for row in rows}
        tiles = load_tiles(self.visit, ids.values()) if ids else {}
        self._tiles |= {row: tiles.get(pk) for row, pk in ids.items()}

    def _load_with_spares(self, five: list[int]) -> None:
        """The best pairs may all be one promotion's, so each promotion's best queue apart."""
        rest = self._open & ~self.ranking.among(self.pairs.rows[five])
        [running] = np.nonzero(rest)
        best = running[largest(self.ranking.scores[running], SPARES)].tolist()
        leaders = self.ranking.best_first(rest)[:SPARES].tolist()
        queues = [*five, *self._choose(rest), *best], leaders
        ids = (self.advisor.catalogue.ids[self.pairs.rows[queue]].tolist() for queue in queues)
        products = first_available(*map(many_ids, ids))
        rows = np.searchsorted(self.advisor.catalogue.ids, [product.pk for product in products])
        for row, product in zip(rows.tolist(), products, strict=True):
            self._tiles[row] = Tile(product, self.visit)

    def _badge(self, pair: int) -> Badge | None:
        """None unless the product may be suggested now, and this promotion would save on it."""
        tile = self._tiles.get(int(self.pairs.rows[pair]))
        if tile is None or not self.visit.may_suggest(tile.product):
            return None
        promotion = self.pairs.promotions[pair]
        return next((badge for badge in tile.badges if badge.offer.id == promotion), None)

    def _present(self, pairs: Iterable[int]) -> list[Suggestion]:
        entries = [entry.words for entry in self.listed]
        return [
            Suggestion(
                badge,
                tile,
                in_words(reason_for(self.ranking, pair), self.advisor.catalogue, entries),
                float(self.ranking.scores[pair]),
            )
            for pair in pairs
            if (badge := self._badge(pair)) and (tile := self._tiles[int(self.pairs.rows[pair])])
        ]

    def _nudging(self, nudge: Nudge) -> Suggestion:
        return Suggestion(
            Badge(nudge.offer, headline(nudge.offer)),
            Tile(nudge.product, self.visit),
            _("Add 1 more, save %s") % format_money(nudge.saving),
            one_more_saves=nudge.saving,
        )
