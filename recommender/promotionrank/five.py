"""The offers beside the cart."""

from collections.abc import Sequence

import numpy as np

from recommender.arrays import Floats, Mask
from recommender.promotionrank.copurchases import NO_TYPE
from recommender.promotionrank.ranking import Ranking

PLACES = 5
# The last places answer the cart and the list, so that a change of cart shows.
CART_PLACES = 2


def choose_five(
    ranking: Ranking, is_open: Mask, taken: Sequence[tuple[int, int]] = ()
) -> list[int]:
    """Up to five open pairs, best first, each of another promotion and product.

    `taken` are the promotions, each with a row, that the cart has already earned a place. As
    published, the five are simply the best. Larder's are of different types, two answer the cart,
    and one is new to the household, each as far as the open pairs allow. A stranger's brands are
    unknown, so one type may have two of their places.
    """
    pairs, shopper = ranking.pairs, ranking.shopper
    free = is_open & ~ranking.among(shopper.cart)
    varied = np.ones(len(free), np.bool_)
    chosen: list[int] = []

    def take(promotion: int, row: int) -> None:
        free[(pairs.promotions == promotion) | (pairs.rows == row)] = False
        if (kind := ranking.assortment.types[row]) != NO_TYPE:
            varied[pairs.types == kind] = False

    for promotion, row in taken:
        take(promotion, row)
    is_new, for_cart = ~ranking.among(shopper.bought), ranking.scores * closeness(ranking)
    may_repeat = not len(shopper.bought)
    for place in range(len(taken), PLACES):
        if not free.any():
            break
        if ranking.settings.as_published:
            pair = _best(ranking.scores, free, [])
        else:
            lacks_discovery = place == PLACES - 1 and not is_new[chosen].any()
            merits = for_cart if place >= PLACES - CART_PLACES + len(taken) else ranking.scores
            wishes = [] if may_repeat else [varied]
            wishes += [is_new] if lacks_discovery else []
            pair = _best(merits, free, wishes)
            may_repeat = may_repeat and varied[pair]
        chosen.append(pair)
        take(pairs.promotions[pair], pairs.rows[pair])
    return sorted(chosen, key=lambda pair: (-ranking.scores[pair], pair))


def closeness(ranking: Ranking) -> Floats:
    """How particular each pair is to this cart and list, (pairs,). It is 1 with neither.

    A cart that keeps to one aisle pulls hard toward it, and a whole week's shopping hardly at all.
    """
    intent, pairs, settings = ranking.intent, ranking.pairs, ranking.settings
    by_type = intent.type_affinity**settings.affinity_power
    by_type *= np.exp(settings.aisle_pull * intent.aisle_shares)
    by_product = intent.product_affinity.take(pairs.rows) ** settings.affinity_power
    return by_type.take(pairs.types) * by_product


def _best(merits: Floats, free: Mask, wishes: Sequence[Mask]) -> int:
    """Wishes come most important first, and one that no pair left can meet is passed over."""
    for wish in wishes:
        if (granted := free & wish).any():
            free = granted
    [running] = np.nonzero(free)
    return int(running[merits.take(running).argmax()])
