"""What the models know of the shopper of one request."""

from collections.abc import Iterable
from functools import cached_property

from recommender.arrays import Floats
from recommender.household import HouseholdFit
from recommender.knowledge import current_knowledge, read_household_fit
from recommender.models import StoredHouseholdFit
from shop.cart.visit import Visit
from shop.storefront.tiles import Tile, load_tiles


class Advisor:
    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self.knowledge = current_knowledge()
        self.catalogue = self.knowledge.catalogue

    @cached_property
    def stored(self) -> StoredHouseholdFit | None:
        household = self.visit.household
        if household is None or not household.revision:
            return None
        return StoredHouseholdFit.objects.filter(pk=household.pk).first()

    @cached_property
    def fit(self) -> HouseholdFit | None:
        return read_household_fit(self.stored) if self.stored else None

    @property
    def is_catching_up(self) -> bool:
        """The household has an order that its fit has not read yet."""
        household = self.visit.household
        return household is not None and household.revision > getattr(self.stored, "revision", 0)

    @cached_property
    def demand(self) -> Floats:
        """The chance that each row is the next product wanted; for a stranger, the population's."""
        return self.knowledge.demand(self.fit)

    def tiles(self, rows: Iterable[int]) -> list[Tile]:
        return list(load_tiles(self.visit, self.catalogue.ids[list(rows)]).values())
