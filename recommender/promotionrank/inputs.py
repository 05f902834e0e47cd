"""What a ranking is made from. A product's *row* is its position in the catalogue."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.household import HouseholdFit
from recommender.household.purchases import UNTYPED
from recommender.household.tables import locate
from recommender.promotionrank.copurchases import NO_TYPE, CoPurchases
from shop.catalogue.listing import Listing

NO_AISLE = 0


def as_pool_types(type_ids: Ints) -> Ints:
    """Products without a type have nothing in common."""
    return np.where(type_ids == UNTYPED, NO_TYPE, type_ids)


@dataclass(frozen=True, eq=False)
class Assortment:
    """What all shoppers share. Arrays are (rows,)."""

    ids: Ints  # ascending
    types: Ints
    aisles: Ints  # numbers for the categories one above the leaves
    popularity: Floats  # the chance of being in a stranger's order
    co_purchases: CoPurchases

    @classmethod
    def of(
        cls, listings: Sequence[Listing], popularity: Floats, co_purchases: CoPurchases
    ) -> "Assortment":
        numbers: dict[tuple[str, ...], int] = {(): NO_AISLE}
        paths = (listing.category[:-1] or listing.category for listing in listings)
        return cls(
            ids=np.array([listing.id for listing in listings], np.int64),
            types=as_pool_types(np.array([listing.type_id for listing in listings], np.int64)),
            aisles=np.array([numbers.setdefault(path, len(numbers)) for path in paths], np.int64),
            popularity=popularity,
            co_purchases=co_purchases,
        )

    @cached_property
    def type_count(self) -> int:
        """The length of an array by type. Its last place is spare, and answers for `NO_TYPE`."""
        return max(int(self.types.max(initial=0)) + 1, self.co_purchases.size) + 1

    @cached_property
    def id_count(self) -> int:
        """The length of an array by product id."""
        return max(int(self.ids.max(initial=0)) + 1, len(self.co_purchases.of_products.starts))

    @cached_property
    def aisle_of_type(self) -> Ints:
        """That of its most popular product, (types,)."""
        aisles = np.full(self.type_count, NO_AISLE)
        order = np.argsort(-self.popularity, kind="stable")
        types, first = np.unique(self.types[order], return_index=True)
        aisles[types] = self.aisles[order[first]]
        aisles[NO_TYPE] = NO_AISLE
        return aisles

    def by_type(self, values: Floats) -> Floats:
        """Sums, (types,), of values, (rows,)."""
        return np.bincount(self._type_places, values, self.type_count).astype(np.float64)

    def bought_by(self, fit: HouseholdFit | None) -> Ints:
        if fit is None:
            return np.zeros(0, np.int64)
        return locate(self.ids, fit.product_ids[fit.times_bought > 0])[0]

    @cached_property
    def _type_places(self) -> Ints:
        return self.types % self.type_count


@dataclass(frozen=True)
class Shopper:
    chances: Floats  # (rows,): of being in the next order, before the cart is known
    bought: Ints  # the rows that the household is known to have bought
    cart: Ints  # rows
    # For each list entry, its results' types and g(z, s), best first.
    entries: Sequence[tuple[Ints, Floats]] = ()


@dataclass(frozen=True)
class Pairs:
    """Each promotion with each product that it covers. Every array is (pairs,).

    They are kept in the order that settles ties, so the first of equal scores is the right one.
    """

    promotions: Ints
    rows: Ints
    types: Ints
    depths: Floats  # the share of the price that is saved

    @classmethod
    def of(cls, assortment: Assortment, promotions: Ints, rows: Ints, depths: Floats) -> "Pairs":
        """Section 4.5: ties go to the type in more orders. Then to the product bought more."""
        types = assortment.types[rows]
        frequency = assortment.co_purchases.frequency(types)
        order = np.lexsort((rows, promotions, -assortment.popularity[rows], -frequency))
        return cls(promotions[order], rows[order], types[order], depths[order])

    @cached_property
    def groups(self) -> Ints:
        """Each pair's promotion, numbered from 0."""
        return np.unique(self.promotions, return_inverse=True)[1]
