"""The engine for this shop's catalogue, language and synonyms, as each process keeps it."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from django.dispatch import receiver

from recommender.advisor import Advisor
from recommender.knowledge import Knowledge, current_knowledge
from recommender.retrieval.engine import Engine, Hits, Taste
from recommender.retrieval.index import SearchIndex
from recommender.retrieval.settings import RetrievalSettings
from recommender.search.models import SYNONYMS, Synonym
from shop.catalogue.snapshot import Catalogue, catalogue_cache
from shop.core.current import current_shop
from shop.core.models import Shop
from shop.core.signals import process_started

# The part of a known household's prior that is its own demand.
OWN_SHARE = 0.5


def shop_settings() -> RetrievalSettings:
    shop = current_shop()
    return RetrievalSettings(language=shop.language, us_units=shop.units == Shop.Units.US)


def engine_for(catalogue: Catalogue) -> Engine:
    index = catalogue.index(_empty_index(shop_settings()))
    return _engine(index, current_shop().revision(SYNONYMS))


def search_as_guest(knowledge: Knowledge, query: str, limit: int) -> Hits:
    """For what no shopper asks, so a query that finds nothing is not recorded."""
    return engine_for(knowledge.catalogue).search(query, Taste(knowledge.log_prior), limit)


def taste_of(advisor: Advisor) -> Taste:
    """The shop's purchases, mixed with a known household's demand."""
    shop_wide = advisor.knowledge.log_prior
    if not advisor.fit:
        return Taste(shop_wide)
    mixed = (1 - OWN_SHARE) * np.exp(shop_wide) + OWN_SHARE * advisor.demand
    return Taste(np.log(mixed), advisor.rows(advisor.fit.product_ids.tolist()))


@cache
def _empty_index(settings: RetrievalSettings) -> Callable[[], SearchIndex]:
    """The catalogue keeps an index under the function that began it."""
    return partial(SearchIndex, settings)


@catalogue_cache()
def _engine(index: SearchIndex, synonyms_revision: int) -> Engine:
    return Engine(index, [rule for synonym in Synonym.objects.all() for rule in synonym.rules()])


@receiver(process_started)
def build_index(**kwargs: Any) -> None:
    search_as_guest(current_knowledge(), "warm upp", 1)
