"""Search and list matching, for one shopper."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from django.dispatch import receiver

from recommender.advisor import Advisor
from recommender.arrays import Floats
from recommender.knowledge import current_knowledge
from recommender.retrieval.index import Hits, SearchIndex
from recommender.retrieval.lists import Entry, split_list
from shop.core.signals import process_started
from shop.storefront.tiles import Tile

MAX_RESULTS = 960
ALTERNATIVES = 5
# Some of the best matches may be sold out.
CANDIDATES = 8


@dataclass(frozen=True)
class Match:
    entry: Entry
    hits: Hits
    # Those that can be bought, best first.
    tiles: list[Tile]


def search(advisor: Advisor, query: str) -> Hits:
    """Raises `TooLongError`."""
    return advisor.catalogue.index(SearchIndex).search(query, _log_prior(advisor), MAX_RESULTS)


def match_list(advisor: Advisor, text: str) -> list[Match]:
    """Every entry is kept, found or not. Raises `TooLongError`."""
    index, prior = advisor.catalogue.index(SearchIndex), _log_prior(advisor)
    found = [(entry, index.search(entry.query, prior, CANDIDATES)) for entry in split_list(text)]
    rows = (row for _, hits in found for row in hits.rows)
    products = {tile.product.pk: tile.product for tile in advisor.tiles(rows)}
    matches = []
    for entry, hits in found:
        candidates = (products.get(pk) for pk in advisor.catalogue.ids[hits.rows].tolist())
        tiles = [
            Tile(product, advisor.visit, suggested=entry.count * product.step)
            for product in candidates
            if product and product.available
        ]
        matches.append(Match(entry, hits, tiles[:ALTERNATIVES]))
    return matches


def _log_prior(advisor: Advisor) -> Floats:
    """Equation 1's p(z): the shop's purchases, mixed evenly with a known household's demand."""
    shop_wide = advisor.knowledge.log_prior
    return np.log((np.exp(shop_wide) + advisor.demand) / 2) if advisor.fit else shop_wide


@receiver(process_started)
def build_index(**kwargs: Any) -> None:
    knowledge = current_knowledge()
    knowledge.catalogue.index(SearchIndex).search("warm", knowledge.log_prior, 1)
