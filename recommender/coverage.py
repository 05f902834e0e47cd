"""Which promotion covers which product, as arrays for ranking."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np

from recommender.arrays import Floats, Ints, Mask
from recommender.household.tables import locate
from shop.catalogue.snapshot import Catalogue, catalogue_cache
from shop.pricing.book import Book, Campaign
from shop.pricing.terms import PRODUCT_KINDS


@dataclass(frozen=True, eq=False)
class Coverage:
    """Every pair of an advertised promotion and a row that it covers, with its period."""

    promotions: Ints
    rows: Ints
    starts: Floats
    ends: Floats

    def running_at(self, timestamp: float) -> Mask:
        return (self.starts <= timestamp) & (timestamp < self.ends)


@catalogue_cache()
def _ranges(catalogue: Catalogue) -> tuple[Ints, Ints]:
    """Each pair of category and brand, 0 for none, (ranges, 2); and each row's range."""
    pairs = ((each.category_id or 0, each.brand_id or 0) for each in catalogue.listings)
    ids = np.fromiter(pairs, (np.int64, 2))
    keys = ids[:, 0] * (ids.max(initial=0) + 1) + ids[:, 1]
    _, first, range_of_row = np.unique(keys, return_index=True, return_inverse=True)
    return ids[first], range_of_row


def rows_in_scope(
    catalogue: Catalogue, book: Book, campaigns: Iterable[Campaign]
) -> dict[Campaign, set[int]]:
    """For some of the book's campaigns, each of which has a scope."""
    covered = {
        campaign: set(
            locate(catalogue.ids, np.fromiter(campaign.product_ids, np.int64))[0].tolist()
        )
        for campaign in campaigns
    }
    # Brands that no campaign names are all alike, which saves most of the lookups.
    named = {brand_id for campaign in covered for brand_id in campaign.brand_ids}

    @cache
    def covering(category_id: int | None, brand_id: int | None) -> set[Campaign]:
        return book.in_range(catalogue.shelf(category_id).ids, brand_id) & covered.keys()

    ranges, range_of_row = _ranges(catalogue)
    campaigns_of = [
        covering(category_id or None, brand_id if brand_id in named else None)
        for category_id, brand_id in zip(*ranges.T.tolist(), strict=True)
    ]
    [rows] = np.nonzero(np.array([*map(bool, campaigns_of)])[range_of_row])
    for row, number in zip(rows.tolist(), range_of_row[rows].tolist(), strict=True):
        for campaign in campaigns_of[number]:
            covered[campaign].add(row)
    return covered


def read_coverage(catalogue: Catalogue, book: Book) -> Coverage:
    advertised = (
        campaign
        for campaign in book.campaigns.values()
        if campaign.offer.kind in PRODUCT_KINDS and not campaign.offer.code
    )
    covered = rows_in_scope(catalogue, book, advertised)
    sizes = [len(rows) for rows in covered.values()]
    rows = np.array([row for each in covered.values() for row in each], np.int64)
    sold = catalogue.on_sale[rows]
    return Coverage(
        promotions=np.repeat(np.array([c.offer.id for c in covered], np.int64), sizes)[sold],
        rows=rows[sold],
        starts=np.repeat([c.starts.timestamp() for c in covered], sizes)[sold],
        ends=np.repeat([c.ends.timestamp() if c.ends else np.inf for c in covered], sizes)[sold],
    )


coverage = catalogue_cache()(read_coverage)
