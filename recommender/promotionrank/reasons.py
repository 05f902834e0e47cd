"""Why an offer is shown: the most particular thing that is true of it."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from recommender.promotionrank.copurchases import NO_TYPE
from recommender.promotionrank.ranking import Ranking

# A popular product is among this share of the catalogue, and this many at most.
POPULAR_SHARE = 0.1
MAX_POPULAR = 200


class Ground(Enum):
    """The comment says what a reason's `subject` is."""

    ON_LIST = auto()  # the entry whose best match has its type
    MATCHES_LIST = auto()  # an entry with a lesser match of its type
    IN_CART = auto()  # its type
    WITH_TYPE = auto()  # the type, in the cart or on the list, that its own is often bought with
    WITH_PRODUCT = auto()  # the id of the product in the cart that it is often bought with
    BOUGHT = auto()
    SAME_AISLE = auto()  # a type in the cart or on the list
    BOUGHT_TYPE = auto()  # its type
    POPULAR = auto()
    ON_OFFER = auto()


@dataclass(frozen=True)
class Reason:
    ground: Ground
    subject: int = 0


def reason_for(ranking: Ranking, pair: int) -> Reason:
    row, kind = int(ranking.pairs.rows[pair]), int(ranking.pairs.types[pair])
    return _from_list(ranking, kind) or _from_cart(ranking, row, kind) or _else(ranking, row, kind)


def _from_list(ranking: Ranking, kind: int) -> Reason | None:
    if kind == NO_TYPE or kind not in ranking.intent.pool.types:
        return None
    depths = {Ground.ON_LIST: 1, Ground.MATCHES_LIST: ranking.settings.matches_per_entry}
    for ground, depth in depths.items():
        for entry, (types, _) in enumerate(ranking.shopper.entries):
            if kind in types[:depth].tolist():
                return Reason(ground, entry)
    return None


def _from_cart(ranking: Ranking, row: int, kind: int) -> Reason | None:
    intent = ranking.intent
    if kind in intent.anchors:
        return Reason(Ground.IN_CART, kind)
    if (source := intent.type_links.often_with(kind)) is not None:
        return Reason(Ground.WITH_TYPE, source)
    if (source := intent.product_links.often_with(int(ranking.assortment.ids[row]))) is not None:
        return Reason(Ground.WITH_PRODUCT, source)
    return None


def _else(ranking: Ranking, row: int, kind: int) -> Reason:
    assortment, intent, bought = ranking.assortment, ranking.intent, ranking.shopper.bought
    if row in bought:
        return Reason(Ground.BOUGHT)
    if intent.aisle_shares[kind]:
        aisles = assortment.aisle_of_type
        neighbours = intent.anchors[aisles[intent.anchors] == aisles[kind]]
        return Reason(Ground.SAME_AISLE, int(neighbours[0]))
    if kind != NO_TYPE and kind in assortment.types[bought]:
        return Reason(Ground.BOUGHT_TYPE, kind)
    # Ties count against it, so with no sales nothing is popular.
    as_popular = np.count_nonzero(assortment.popularity >= 0.999 * assortment.popularity[row])
    is_popular = as_popular <= min(MAX_POPULAR, POPULAR_SHARE * len(assortment.ids))
    has_sales = (
        assortment.co_purchases.frequency(np.array([kind]))[0] >= ranking.settings.min_orders
    )
    return Reason(Ground.POPULAR if is_popular and has_sales else Ground.ON_OFFER)
