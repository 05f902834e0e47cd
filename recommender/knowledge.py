"""Stored fits, read back. One that is missing or unreadable leaves a working, plain shop."""

import logging
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from recommender.arrays import Floats, Ints, UnreadableArraysError, unpack
from recommender.household import (
    CatalogueDemand,
    HouseholdFit,
    Purchases,
    Settings,
    ShopModel,
    catalogue_demand,
    fit_shop,
    household_demand,
)
from recommender.household.tables import look_up
from recommender.models import StoredHouseholdFit, StoredShopFit
from recommender.promotionrank.copurchases import NO_TYPE, CoPurchases
from recommender.retrieval.scoring import purchase_prior
from shop.catalogue.snapshot import Catalogue, current_catalogue
from shop.core.current import current_shop

logger = logging.getLogger(__name__)

SHOP_FIT = "shop_fit"
SETTINGS = Settings()


def as_pool_types(type_ids: Ints) -> Ints:
    """Products without a type have nothing in common."""
    return np.where(type_ids == 0, NO_TYPE, type_ids)


@dataclass(frozen=True, eq=False)
class Knowledge:
    """The shop-wide fit, laid over the rows of one catalogue."""

    catalogue: Catalogue
    version: int
    population: ShopModel
    co_purchases: CoPurchases

    @cached_property
    def types(self) -> Ints:
        return as_pool_types(self.catalogue.type_ids)

    @cached_property
    def log_prior(self) -> Floats:
        population, ids = self.population, self.catalogue.ids
        shares = look_up(population.product_ids, population.product_demand, ids, 0)
        return purchase_prior(shares * self.co_purchases.orders)

    @cached_property
    def _shared(self) -> CatalogueDemand:
        ids, type_ids = self.catalogue.ids, self.catalogue.type_ids
        return catalogue_demand(self.population, ids, type_ids, SETTINGS)

    @cached_property
    def population_demand(self) -> Floats:
        return household_demand(self._shared, None)

    def demand(self, fit: HouseholdFit | None) -> Floats:
        return household_demand(self._shared, fit) if fit else self.population_demand


def current_knowledge() -> Knowledge:
    return _knowledge(current_catalogue(), current_shop().revision(SHOP_FIT))


@lru_cache(maxsize=1)
def _knowledge(catalogue: Catalogue, version: int) -> Knowledge:
    return Knowledge(catalogue, version, *_shop_fit(version))


@lru_cache(maxsize=1)
def _shop_fit(version: int) -> tuple[ShopModel, CoPurchases]:
    # A newer one may have replaced it since the version was read.
    if stored := StoredShopFit.objects.last():
        try:
            population = ShopModel.from_arrays(unpack(stored.population))
            return population, CoPurchases.from_arrays(unpack(stored.co_purchases))
        except UnreadableArraysError:
            _discard(stored)
    no_ids = np.zeros(0, np.int64)
    nothing = Purchases(no_ids, no_ids, no_ids, no_ids, no_ids, np.zeros(0))
    return fit_shop(nothing, 1, SETTINGS), CoPurchases()


def read_household_fit(stored: StoredHouseholdFit) -> HouseholdFit | None:
    try:
        return _household_fit(stored.arrays)
    except UnreadableArraysError:
        _discard(stored)
        return None


@lru_cache(maxsize=512)
def _household_fit(arrays: bytes) -> HouseholdFit:
    """A visit reads the same bytes on every page."""
    return HouseholdFit.from_arrays(unpack(arrays))


def _discard(stored: StoredShopFit | StoredHouseholdFit) -> None:
    """Without it the sweep finds a fit missing, and makes a new one."""
    logger.error("%s %s is unreadable, and will be fitted again.", type(stored).__name__, stored.pk)
    type(stored).objects.filter(pk=stored.pk).delete()
