"""What is bought together more than chance would have it. Items are products' or types' ids."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from recommender.arrays import Floats, Ints, Mask
from recommender.household.tables import Stored
from recommender.promotionrank.settings import PromotionRankSettings

# Items whose pairs are counted at once, which bounds the memory that a fit needs.
BLOCK = 2000


@dataclass(frozen=True)
class Links:
    """From some items to their partners. Every array is (links,)."""

    items: int
    sources: Ints
    partners: NDArray[np.int32]
    excess: NDArray[np.float32]  # lift - 1
    often: Mask

    def affinity(self, size: int) -> Floats:
        """How much these items raise each id's demand, (size or more,).

        Items of one cart repeat each other's evidence, so the sum grows as a square root.
        """
        total: Floats = np.bincount(self.partners, self.excess, size) / max(1, self.items) ** 0.5
        total += 1
        return total

    def often_with(self, partner: int) -> int | None:
        """The source that it is most often bought with, if any."""
        [found] = np.nonzero(self.often & (self.partners == partner))
        return int(self.sources[found[self.excess[found].argmax()]]) if len(found) else None


@dataclass(frozen=True)
class Partners(Stored):
    """Item `i` has the links from `starts[i]` up to `starts[i + 1]`."""

    starts: Ints
    partners: NDArray[np.int32]
    excess: NDArray[np.float32]
    often: Mask

    @classmethod
    def fit(
        cls, baskets: "sparse.csr_array[np.int32]", settings: PromotionRankSettings
    ) -> "Partners":
        """From which order holds which item, (orders, items).

        Chance allows for the sizes of orders, or everything in big ones would go together.
        """
        orders, size = baskets.shape
        by_item = baskets.T.tocsr()
        company = np.asarray(by_item @ (baskets.sum(axis=1) - 1.0))
        blocks = [
            _strongest(first, by_item[first : first + BLOCK] @ baskets, company, settings)
            for first in range(0, max(1, size), BLOCK)
        ]
        items, partners, together, lift = map(np.concatenate, zip(*blocks, strict=True))
        return cls(
            starts=np.searchsorted(items, np.arange(size + 1)),
            partners=partners.astype(np.int32),
            excess=(lift - 1).astype(np.float32),
            often=(together >= settings.support(orders)) & (lift >= settings.often_lift),
        )

    def of(self, items: Ints) -> Links:
        known = items[items < len(self.starts) - 1]
        first, counts = self.starts[known], self.starts[known + 1] - self.starts[known]
        links = np.arange(counts.sum()) + np.repeat(first - counts.cumsum() + counts, counts)
        sources = np.repeat(known, counts)
        return Links(
            len(items), sources, self.partners[links], self.excess[links], self.often[links]
        )


def _strongest(
    first: int,
    block: "sparse.csr_array[np.int32]",
    company: Floats,
    settings: PromotionRankSettings,
) -> list[NDArray[Any]]:
    """Items, partners, orders together and lifts, for the items from `first` on, in order."""
    pairs = block.tocoo()
    counted = (pairs.data >= settings.partner_orders) & (pairs.row + first != pairs.col)
    items, partners, together = pairs.row[counted] + first, pairs.col[counted], pairs.data[counted]
    by_chance = company[items] * company[partners] / company.sum()
    lift = (together + settings.partner_shrinkage) / (by_chance + settings.partner_shrinkage)
    order = np.lexsort((-lift, items))
    places = np.arange(len(order)) - np.searchsorted(items[order], items[order])
    kept = order[(places < settings.max_partners) & (lift[order] > 1)]
    return [column[kept] for column in (items, partners, together, lift)]
