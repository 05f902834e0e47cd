"""Pr(D | H) over a whole catalogue, and what the cart and today's promotions do to it."""

from dataclasses import dataclass

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.household.forecast import HouseholdFit
from recommender.household.population import Population
from recommender.household.settings import Settings
from recommender.household.tables import locate, look_up, scale_odds


@dataclass(frozen=True)
class CatalogueDemand:
    """The part that all households share. Build it once for a catalogue and a population."""

    population: Population
    product_ids: Ints  # (products,), sorted; a product's position here is its row
    type_rows: Ints  # (products,): each one's position in `type_ids`
    share_of_type: Floats  # (products,): positive, summing to one within each type
    type_ids: Ints  # (types,), sorted
    type_shares: Floats  # (types,): of the population's demand


def catalogue_demand(
    population: Population, product_ids: Ints, type_ids: Ints, settings: Settings
) -> CatalogueDemand:
    """`product_ids` ascend, and `type_ids` gives the type of each."""
    if product_ids.shape != type_ids.shape or np.any(np.diff(product_ids) <= 0):
        raise ValueError("A catalogue needs ascending product ids, and a type for each.")
    demand = look_up(population.sales.ids, population.sales.demand, product_ids, 0)
    demand += settings.unsold_share * max(demand.sum(), 1) / max(len(demand), 1)
    distinct, type_rows = np.unique(type_ids, return_inverse=True)
    of_type = np.bincount(type_rows, demand).astype(np.float64)
    within = demand / of_type[type_rows]
    return CatalogueDemand(
        population, product_ids, type_rows, within, distinct, of_type / of_type.sum()
    )


def order_probabilities(catalogue: CatalogueDemand, fit: HouseholdFit | None) -> Floats:
    """(products,): the positive chance that each is in the next order. `None` is a stranger."""
    if fit is None:
        expected = max(1, catalogue.population.sales.basket_size) * catalogue.type_shares
    else:
        own = look_up(fit.type_ids, fit.type_shares, catalogue.type_ids, 0)
        expected = fit.novelty * (own + (1 - own.sum()) * catalogue.type_shares)
    chances = expected[catalogue.type_rows]
    chances *= catalogue.share_of_type
    chances /= 1 + chances
    if fit is not None:
        rows, listed = locate(catalogue.product_ids, fit.product_ids)
        chances[rows] = fit.probabilities[listed]
    return chances


def household_demand(catalogue: CatalogueDemand, fit: HouseholdFit | None) -> Floats:
    """(products,), summing to one: the chance that each is the next product wanted."""
    demand = order_probabilities(catalogue, fit)
    demand /= demand.sum()
    return demand


@dataclass(frozen=True)
class Occasion:
    """What one cart and the promotions of one moment do to each product's odds."""

    catalogue: CatalogueDemand
    odds: Floats  # (products,)

    def probabilities(self, fit: HouseholdFit) -> Floats:
        """In the order of `fit.product_ids`, so no longer sorted."""
        odds = look_up(self.catalogue.product_ids, self.odds, fit.product_ids, 1)
        return scale_odds(fit.probabilities, odds)


def occasion(catalogue: CatalogueDemand, cart_rows: Ints, promoted_rows: Ints) -> Occasion:
    """A type in the cart raises its complements and lowers its own other products.

    The cart's own products keep their odds.
    """
    types = catalogue.population.types
    cart_types = catalogue.type_rows[cart_rows]
    known, is_known = locate(types.ids, catalogue.type_ids[cart_types])
    type_odds = np.ones(len(catalogue.type_ids))
    partners, listed = locate(catalogue.type_ids, types.complement_ids[known].ravel())
    # The strongest alone: a meal's ingredients all say the same thing.
    np.maximum.at(type_odds, partners, types.complement_odds[known].ravel()[listed])
    type_odds[cart_types[is_known]] = types.rival_odds[known]
    odds = type_odds.take(catalogue.type_rows)
    odds[promoted_rows] *= catalogue.population.promotion_odds
    odds[cart_rows] = 1
    return Occasion(catalogue, odds)
