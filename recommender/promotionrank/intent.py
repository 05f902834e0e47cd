"""What the cart and the list say of this order, beyond the paper's candidate pool."""

from dataclasses import dataclass

import numpy as np

from recommender.arrays import Floats, Ints, Mask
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
    # (rows,): the household's chances, times each product's affinity with the cart's products.
    demand: Floats
    # (types,): that demand summed, p(x|C, H), and whether an anchor is in the type's aisle.
    type_demand: Floats
    wanted: Floats
    nearby: Mask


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
    demand = product_links.affinity(assortment.id_count).take(assortment.ids)
    demand *= shopper.chances
    type_demand = assortment.by_type(demand)
    aisles = assortment.aisle_of_type
    return Intent(
        pool=create_pool(in_cart, entries, settings),
        anchors=anchors,
        type_links=type_links,
        product_links=product_links,
        demand=demand,
        type_demand=type_demand,
        wanted=personal(type_demand, type_links.affinity(size), settings),
        nearby=np.isin(aisles, aisles[anchors]) & (aisles != NO_AISLE),
    )
