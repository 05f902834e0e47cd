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
    and one is new to the household, each as far as the open pairs allow.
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
    answers, is_new = answers_cart(ranking), ~ranking.among(shopper.bought)
    nearby = answers | ranking.intent.nearby.take(pairs.types)
    for place in range(len(taken), PLACES):
        if not free.any():
            break
        wishes = [varied]
        if place == PLACES - 1 and not is_new[chosen].any():
            wishes.append(is_new)
        if place >= PLACES - CART_PLACES + len(taken):
            wishes += [nearby, answers]
        pair = _best(ranking.scores, free, [] if ranking.settings.as_published else wishes)
        chosen.append(pair)
        take(pairs.promotions[pair], pairs.rows[pair])
    return sorted(chosen, key=lambda pair: (-ranking.scores[pair], pair))


def answers_cart(ranking: Ranking) -> Mask:
    """Whether each pair is in the cart's or list's types, or often bought with them, (pairs,)."""
    assortment, intent = ranking.assortment, ranking.intent
    types = np.zeros(assortment.type_count, np.bool_)
    types[intent.anchors] = True
    types[intent.type_links.partners[intent.type_links.often]] = True
    products = np.zeros(assortment.id_count, np.bool_)
    products[intent.product_links.partners[intent.product_links.often]] = True
    return types.take(ranking.pairs.types) | products.take(assortment.ids).take(ranking.pairs.rows)


def _best(scores: Floats, free: Mask, wishes: Sequence[Mask]) -> int:
    """Wishes come most important first, and one that no pair left can meet is passed over."""
    for wish in wishes:
        if (granted := free & wish).any():
            free = granted
    [running] = np.nonzero(free)
    return int(running[scores.take(running).argmax()])
