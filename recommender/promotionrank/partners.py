"""What is bought together more than chance would have it. Items are products' or types' ids."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from recommender.arrays import Floats, Ints, Mask
from recommender.household.tables import largest
from recommender.promotionrank.settings import PromotionRankSettings
from recommender.stored import Stored, are_columns

# Items whose pairs are counted at once, which bounds the memory that a fit needs.
BLOCK = 200

Counts: TypeAlias = "sparse.csr_array[np.int32]"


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

    def is_coherent(self) -> bool:
        links = self.partners, self.excess, self.often
        return are_columns(*links) and self.starts[-1:].tolist() == [len(self.partners)]

    @classmethod
    def fit(cls, baskets: Counts, households: Ints, settings: PromotionRankSettings) -> "Partners":
        """From which order holds which item, (orders, items), and whose it is, (orders,).

        Chance allows for the sizes of orders, or everything in big ones would go together.
        """
        orders, size = baskets.shape
        by_item = baskets.T.tocsr()
        company = np.asarray(by_item @ (baskets.sum(axis=1) - 1.0))
        blocks = []
        for first in range(0, max(1, size), BLOCK):
            counts = _count_pairs(by_item[first : first + BLOCK], baskets, households)
            blocks.append(_strongest(first, *counts, company, settings.support(orders), settings))
        *links, surplus = map(np.concatenate, zip(*blocks, strict=True))
        kept = np.sort(largest(surplus, settings.max_links))
        items, partners, lift, often = (column[kept] for column in links)
        return cls(
            starts=np.searchsorted(items, np.arange(size + 1)),
            partners=partners.astype(np.int32),
            excess=(lift - 1).astype(np.float32),
            often=often,
        )

    def of(self, items: Ints) -> Links:
        known = items[items < len(self.starts) - 1]
        first, counts = self.starts[known], self.starts[known + 1] - self.starts[known]
        links = np.arange(counts.sum()) + np.repeat(first - counts.cumsum() + counts, counts)
        sources = np.repeat(known, counts)
        return Links(
            len(items), sources, self.partners[links], self.excess[links], self.often[links]
        )


def _count_pairs(block: Counts, baskets: Counts, households: Ints) -> tuple[Counts, Counts]:
    """In how many orders, and in how many households' orders, each pair is: (block, items).

    The two have the same cells, in the same order.
    """
    lines, span = block.tocoo(), households.max(initial=0) + 1
    # A buyer is one item of the block with one household that buys it.
    buyers, rows = np.unique(lines.row * span + households[lines.col], return_inverse=True)
    orders = sparse.csr_array((lines.data, (rows, lines.col)), (len(buyers), block.shape[1]))
    cells = buyers // span, np.arange(len(buyers))
    by_item = sparse.csr_array(
        (np.ones(len(buyers), np.int32), cells), (block.shape[0], len(buyers))
    )
    own = orders @ baskets
    ever = sparse.csr_array((np.ones_like(own.data), own.indices, own.indptr), own.shape)
    return (by_item @ own).sorted_indices(), (by_item @ ever).sorted_indices()


def _strongest(
    first: int,
    orders: Counts,
    households: Counts,
    company: Floats,
    support: int,
    settings: PromotionRankSettings,
) -> list[NDArray[Any]]:
    """Items, partners, lifts, whether often, and orders beyond chance: from item `first` on.

    A household repeats itself, so a lift is trusted as far as several households bear it out.
    """
    pairs = orders.tocoo()
    counted = (pairs.data >= settings.partner_orders) & (pairs.row + first != pairs.col)
    items, partners, together = pairs.row[counted] + first, pairs.col[counted], pairs.data[counted]
    raw_lift = together * company.sum() / (company[items] * company[partners])
    lift = _shrunk(raw_lift, households.data[counted], settings)
    often = (together >= support) & (_shrunk(raw_lift, together, settings) >= settings.often_lift)
    order = np.lexsort((-lift, items))
    places = np.arange(len(order)) - np.searchsorted(items[order], items[order])
    kept = order[(places < settings.max_partners) & (lift[order] > 1)]
    return [column[kept] for column in (items, partners, lift, often, together * (1 - 1 / lift))]


def _shrunk(lift: Floats, witnesses: NDArray[np.int32], settings: PromotionRankSettings) -> Floats:
    """Nearer to 1, the fewer the witnesses."""
    prior = settings.partner_shrinkage
    return (witnesses + prior) / (witnesses / lift + prior)
