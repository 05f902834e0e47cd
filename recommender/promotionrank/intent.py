"""What the cart and the list say of this order, beyond the paper's candidate pool."""

from dataclasses import dataclass

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.promotionrank.copurchases import NO_TYPE
from recommender.promotionrank.expansion import personal
from recommender.promotionrank.inputs import NO_AISLE, Assortment, Shopper
from recommender.promotionrank.partners import Links
from recommender.promotionrank.pool import Pool, create_pool
from recommender.promotionrank.settings import PromotionRankSettings


@dataclass(frozen=True)
class Intent:
    pool: Pool  # C
    # The types of the cart, and of each entry's best match.
    anchors: Ints
    type_links: Links
    product_links: Links
    # (rows,): affinity with the cart's products, and the household's chances times that.
    product_affinity: Floats
    demand: Floats
    # (types,): affinity with the anchors, the sum of `demand`, and p(x|C, H).
    type_affinity: Floats
    type_demand: Floats
    wanted: Floats
    # (types,): the share of the anchors that are in the type's aisle.
    aisle_shares: Floats


def read_intent(
    assortment: Assortment, shopper: Shopper, settings: PromotionRankSettings
) -> Intent:
    co_purchases, size = assortment.co_purchases, assortment.type_count
    # A list may be older than the catalogue, and name a type that has gone.
    entries = [(np.where(types < size - 1, types, NO_TYPE), g) for types, g in shopper.entries]
    in_cart = assortment.types[shopper.cart]
    anchors = np.unique(np.concatenate([in_cart, *(types[:1] for types, _ in entries)]))
    anchors = anchors[anchors != NO_TYPE]

    type_links = co_purchases.of_types.of(anchors)
    product_links = co_purchases.of_products.of(assortment.ids[shopper.cart])
    product_affinity = product_links.affinity(assortment.id_count).take(assortment.ids)
    demand = shopper.chances * product_affinity
    type_affinity, type_demand = type_links.affinity(size), assortment.by_type(demand)
    aisles = assortment.aisle_of_type
    in_aisle = np.bincount(aisles[anchors], minlength=aisles.max() + 1)
    in_aisle[NO_AISLE] = 0
    return Intent(
        pool=create_pool(in_cart, entries, settings),
        anchors=anchors,
        type_links=type_links,
        product_links=product_links,
        product_affinity=product_affinity,
        demand=demand,
        type_affinity=type_affinity,
        type_demand=type_demand,
        wanted=personal(type_demand, type_affinity, settings),
        aisle_shares=in_aisle[aisles] / max(1, len(anchors)),
    )
