"""Stored fits, read back. One that is missing or unreadable leaves a working, plain shop."""

import logging
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from django.db.models import BinaryField, Func, IntegerField
from django.db.models.functions import Greatest, Length, Substr

from recommender.arrays import Floats, Ints, UnreadableArraysError, unpack
from recommender.household import (
    CatalogueDemand,
    Checkpoint,
    HouseholdFit,
    Occasion,
    Purchases,
    Settings,
    ShopModel,
    catalogue_demand,
    fit_shop,
    household_demand,
    occasion,
    order_probabilities,
)
from recommender.household.tables import locate, look_up
from recommender.models import StoredHouseholdFit, StoredShopFit
from recommender.promotionrank.copurchases import CoPurchases
from recommender.retrieval.scoring import purchase_prior
from shop.catalogue.snapshot import Catalogue, catalogue_cache, current_catalogue
from shop.core.current import current_shop

logger = logging.getLogger(__name__)

SHOP_FIT = "shop_fit"
PIECE_BYTES = 2**20
SETTINGS = Settings()


@dataclass(frozen=True, eq=False)
class Knowledge:
    """The shop-wide fit, laid over the rows of one catalogue."""

    catalogue: Catalogue
    version: int
    shop: ShopModel
    co_purchases: CoPurchases

    @cached_property
    def log_prior(self) -> Floats:
        sales = self.shop.population.sales
        shares = look_up(sales.ids, sales.demand, self.catalogue.ids, 0)
        return purchase_prior(shares * self.co_purchases.orders)

    @cached_property
    def is_retyped(self) -> bool:
        """Some product that has sold has another type now."""
        sales = self.shop.population.sales
        rows, listed = locate(self.catalogue.ids, sales.ids)
        return not np.array_equal(self.catalogue.type_ids[rows], sales.type_ids[listed])

    @cached_property
    def _shared(self) -> CatalogueDemand:
        ids, type_ids = self.catalogue.ids, self.catalogue.type_ids
        return catalogue_demand(self.shop.population, ids, type_ids, SETTINGS)

    @cached_property
    def population_demand(self) -> Floats:
        return household_demand(self._shared, None)

    def demand(self, fit: HouseholdFit | None) -> Floats:
        return household_demand(self._shared, fit) if fit else self.population_demand

    def probabilities(self, fit: HouseholdFit | None) -> Floats:
        """The chance that each row is in the household's next order."""
        return order_probabilities(self._shared, fit)

    def occasion(self, cart_rows: Ints, promoted_rows: Ints) -> Occasion:
        return occasion(self._shared, cart_rows, promoted_rows)


def current_knowledge() -> Knowledge:
    return _knowledge(current_catalogue(), current_shop().revision(SHOP_FIT))


@catalogue_cache()
def _knowledge(catalogue: Catalogue, version: int) -> Knowledge:
    return Knowledge(catalogue, version, *_shop_fit(version))


@lru_cache(maxsize=1)
def _shop_fit(version: int) -> tuple[ShopModel, CoPurchases]:
    # A newer one may have replaced it since the version was read.
    if pieces := _shop_fit_in_pieces():
        [pk, *_], population, co_purchases = zip(*pieces, strict=True)
        try:
            shop = ShopModel.from_arrays(unpack(b"".join(population)))
            return shop, CoPurchases.from_arrays(unpack(b"".join(co_purchases)))
        except UnreadableArraysError:
            _discard(StoredShopFit(pk=pk))
    return fit_shop(Purchases.none(), 1, SETTINGS), CoPurchases.none()


def _shop_fit_in_pieces() -> list[tuple[int, bytes, bytes]]:
    """A connection keeps a buffer as large as the largest row that it has ever read."""
    columns = "population", "co_purchases"
    longest = Greatest(*map(Length, columns), 1)
    start = Func(1, longest, PIECE_BYTES, function="generate_series", output_field=IntegerField())
    pieces = (Substr(each, start, PIECE_BYTES, output_field=BinaryField()) for each in columns)
    newest = StoredShopFit.objects.filter(pk__in=StoredShopFit.objects.order_by("-pk")[:1])
    return list(newest.values_list("pk", *pieces))


def read_household_fit(stored: StoredHouseholdFit) -> HouseholdFit | None:
    try:
        return _household_fit(stored.arrays) if stored.arrays else None
    except UnreadableArraysError:
        _discard(stored)
        return None


def read_checkpoint(particles: bytes | memoryview | None) -> Checkpoint | None:
    """Without one, the history is replayed."""
    try:
        return Checkpoint.from_arrays(unpack(particles)) if particles else None
    except UnreadableArraysError:
        return None


@lru_cache(maxsize=128)
def _household_fit(arrays: bytes) -> HouseholdFit:
    """A visit reads the same bytes on every page."""
    return HouseholdFit.from_arrays(unpack(arrays))


def _discard(stored: StoredShopFit | StoredHouseholdFit) -> None:
    """Without it the sweep finds a fit missing, and makes a new one."""
    logger.error("%s %s is unreadable, and will be fitted again.", type(stored).__name__, stored.pk)
    type(stored).objects.filter(pk=stored.pk).delete()
