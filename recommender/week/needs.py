"""The forecast, as products that can be bought now."""

from dataclasses import dataclass

import numpy as np

from recommender.advisor import Advisor
from recommender.arrays import Floats
from recommender.household.tables import largest
from shop.storefront.tiles import Tile, load_tiles

MAX_LENGTH = 40
POPULAR = 12


@dataclass(frozen=True)
class Need:
    tile: Tile
    probability: float


def your_week(advisor: Advisor) -> list[Need]:
    """What the household will probably order next, likeliest first."""
    fit = advisor.fit
    if fit is None:
        return []
    tiles = load_tiles(advisor.visit, fit.product_ids[: best_length(fit.probabilities)])
    needs = []
    for pk, probability, packs in zip(
        fit.product_ids, fit.probabilities, fit.quantities, strict=True
    ):
        if (tile := tiles.get(pk)) and advisor.visit.may_suggest(tile.product):
            tile.suggested = min(int(packs) * tile.product.step, tile.product.available)
            needs.append(Need(tile, float(probability)))
    return needs


def best_length(probabilities: Floats) -> int:
    """How many of these, likeliest first, give the best F1 by expected hits and basket size."""
    hits = np.cumsum(probabilities[:MAX_LENGTH])
    f1 = 2 * hits / (np.arange(1, len(hits) + 1) + probabilities.sum())
    return int(f1.argmax()) + 1 if len(f1) else 0


def popular(advisor: Advisor) -> list[Tile]:
    """For a shopper with no week yet: the best seller of each of the best-selling types."""
    rows = largest(advisor.demand * advisor.catalogue.on_sale, 10 * POPULAR)
    _, firsts = np.unique(advisor.catalogue.type_ids[rows], return_index=True)
    varied = rows[np.sort(firsts)] if len(firsts) >= POPULAR else rows
    return [
        tile for tile in advisor.tiles(varied[:POPULAR]) if advisor.visit.may_suggest(tile.product)
    ]
