"""The protocol: fit on what came before a cutoff, and hide each household's first order after."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

import numpy as np

from recommender.arrays import Ints
from recommender.household import (
    CatalogueDemand,
    HouseholdFit,
    Method,
    Purchases,
    Settings,
    ShopModel,
    catalogue_demand,
    fit_household,
)
from recommender.household.population import Population, fit_population
from recommender.household.purchases import week_of
from recommender.household.training import learn_blend
from shop.catalogue.listing import Listing


class TooLittleHistoryError(ValueError):
    """There is nothing to fit on, or nothing to score."""


@dataclass(frozen=True)
class Case:
    """One household that ordered both before the cutoff and from it on."""

    household_id: int
    past: Purchases
    hidden_rows: Ints  # the catalogue's rows of its first order from the cutoff on, ascending


@dataclass(frozen=True, eq=False)
class Holdout:
    """Listings are in id order, and a product's row is its position among them."""

    listings: Sequence[Listing]
    purchases: Purchases
    cutoff: date
    settings: Settings = field(default_factory=Settings)

    @cached_property
    def product_ids(self) -> Ints:
        return np.array([listing.id for listing in self.listings], np.int64)

    @cached_property
    def type_ids(self) -> Ints:
        return np.array([listing.type_id for listing in self.listings], np.int64)

    def rows(self, product_ids: Ints) -> Ints:
        return np.searchsorted(self.product_ids, product_ids)

    @cached_property
    def past(self) -> Purchases:
        return self.purchases.until(self.cutoff.toordinal() - 1)

    @cached_property
    def cases(self) -> list[Case]:
        later = self.purchases[self.purchases.days >= self.cutoff.toordinal()]
        hidden = {pk: first_order(lines) for pk, lines in later.by_household()}
        cases = [
            Case(pk, lines, np.unique(self.rows(hidden[pk].product_ids)))
            for pk, lines in self.past.by_household()
            if pk in hidden
        ]
        if not cases:
            raise TooLittleHistoryError(
                f"No household has orders both before {self.cutoff} and from then on, so there "
                "is nothing to score. Import more history, or choose another --cutoff."
            )
        return cases

    @cached_property
    def population(self) -> Population:
        return fit_population(self.past, self.cutoff.toordinal(), self.settings)

    @cached_property
    def catalogue(self) -> CatalogueDemand:
        """With a fit, it gives `household_demand`, `order_probabilities` and `occasion`."""
        return catalogue_demand(self.population, self.product_ids, self.type_ids, self.settings)

    def fits(self, method: Method = Method.BLEND) -> Iterator[tuple[Case, HouseholdFit | None]]:
        """Each case with its fit as of the cutoff, made by the code that serves."""
        cases, settings = self.cases, replace(self.settings, method=method)
        shop = ShopModel(self.population, learn_blend(self.population, self.past, settings))
        today = self.cutoff.toordinal()
        for case in cases:
            yield case, fit_household(shop, case.past, today, settings, case.household_id)[0]


def first_order(lines: Purchases) -> Purchases:
    return lines[lines.order_ids == lines.order_ids[lines.days == lines.days.min()].min()]


def last_week_with_orders(purchases: Purchases) -> date:
    if not len(purchases):
        raise TooLittleHistoryError("The shop has no orders yet, so there is nothing to evaluate.")
    return date.fromordinal(7 * week_of(int(purchases.days.max())) + 1)
