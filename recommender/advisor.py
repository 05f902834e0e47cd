"""What the models know of the shopper of one request."""

from collections.abc import Iterable, Mapping
from datetime import date, timedelta

import numpy as np
from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import QuerySet
from django.utils.functional import cached_property

from recommender.arrays import Floats, Ints, Mask
from recommender.coverage import coverage
from recommender.household import HouseholdFit, Occasion
from recommender.household.tables import locate
from recommender.knowledge import current_knowledge, read_household_fit
from recommender.models import StockCorrection, StoredHouseholdFit
from shop.cart.visit import Visit
from shop.core.statements import first, statement
from shop.orders.received import products_for
from shop.storefront.tiles import Tile, load_tiles

# For so long after "Still have some" the type is left out, whatever the model makes of it.
QUIET = timedelta(days=4)


class Advisor:
    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self.knowledge = current_knowledge()
        self.catalogue = self.knowledge.catalogue

    @cached_property
    def stored(self) -> StoredHouseholdFit | None:
        household = self.visit.household
        if household is None or not (household.revision and household.personalised):
            return None
        return first(_stored_fit(household.pk, self.visit.today - QUIET))

    @cached_property
    def stocked(self) -> Mask:
        """The rows of each type that the household has just said it still has."""
        rows = self.rows(getattr(self.stored, "corrected_ids", ()))
        type_ids = self.catalogue.type_ids
        stocked = np.zeros(len(type_ids), np.bool_)
        if len(rows):
            stocked = np.isin(type_ids, type_ids[rows]) & (type_ids != 0)
            stocked[rows] = True
        return stocked

    @cached_property
    def welcome(self) -> Mask:
        """The rows that may be suggested now, as far as is known without reading them."""
        return self.visit.screen.welcome & ~self.stocked

    @cached_property
    def fit(self) -> HouseholdFit | None:
        return read_household_fit(self.stored) if self.stored else None

    @property
    def is_catching_up(self) -> bool:
        """The household has an order that its fit has not read yet."""
        household = self.visit.household
        if household is None or not household.personalised:
            return False
        return household.revision > getattr(self.stored, "revision", 0)

    @cached_property
    def demand(self) -> Floats:
        """The chance that each row is the next product wanted; for a stranger, the population's."""
        return self.knowledge.demand(self.fit)

    @cached_property
    def cart_rows(self) -> Ints:
        return self.rows(self.visit.contents.by_id)

    @cached_property
    def occasion(self) -> Occasion:
        """What the cart, and today's promotions, say about this order."""
        till = self.visit.till
        covered = coverage(self.catalogue, till.book)
        promoted = covered.rows[covered.running_at(till.now.timestamp())]
        return self.knowledge.occasion(self.cart_rows, promoted)

    def rows(self, product_ids: Iterable[int]) -> Ints:
        """Leaves out any product that is newer than this request's catalogue."""
        return locate(self.catalogue.ids, np.fromiter(product_ids, np.int64))[0]

    def tiles(self, rows: Iterable[int]) -> list[Tile]:
        return list(load_tiles(self.visit, self.catalogue.ids[list(rows)]).values())

    def tiles_to_add(self, product_ids: Iterable[int]) -> Mapping[int, Tile]:
        """By id. Their products know whether they are `familiar`, which `Screen.may_add` asks."""
        return load_tiles(self.visit, product_ids, products_for(self.visit.household))


@statement
def _stored_fit(household_id: int, after: date) -> QuerySet[StoredHouseholdFit]:
    corrected = StockCorrection.objects.filter(household=household_id, day__gt=after)
    fits = StoredHouseholdFit.objects.filter(pk=household_id)
    return fits.annotate(corrected_ids=ArraySubquery(corrected.values("product")))
