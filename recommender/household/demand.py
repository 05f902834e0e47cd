"""Pr(D | H) over a whole catalogue: the chance that a product is the next one wanted."""

from dataclasses import dataclass

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.household.forecast import HouseholdFit
from recommender.household.population import ShopModel
from recommender.household.settings import Settings
from recommender.household.tables import locate, look_up


@dataclass(frozen=True)
class CatalogueDemand:
    """The part that all households share. Build it once for a catalogue and a shop model."""

    product_ids: Ints  # (products,), sorted
    type_rows: Ints  # (products,): each one's position in `type_ids`
    share_of_type: Floats  # (products,): positive, summing to one within each type
    type_ids: Ints  # (types,), sorted
    type_demand: Floats  # (types,): the population's products of the type in a basket


def catalogue_demand(
    shop: ShopModel, product_ids: Ints, type_ids: Ints, settings: Settings
) -> CatalogueDemand:
    """`product_ids` ascend, and `type_ids` gives the type of each."""
    if product_ids.shape != type_ids.shape or np.any(np.diff(product_ids) <= 0):
        raise ValueError("A catalogue needs ascending product ids, and a type for each.")
    demand = look_up(shop.product_ids, shop.product_demand, product_ids, 0)
    demand += settings.unsold_share * max(demand.sum(), 1) / max(len(demand), 1)
    distinct_types, type_rows = np.unique(type_ids, return_inverse=True)
    type_demand = np.bincount(type_rows, demand).astype(np.float64)
    share_of_type = demand / type_demand[type_rows]
    return CatalogueDemand(product_ids, type_rows, share_of_type, distinct_types, type_demand)


def household_demand(catalogue: CatalogueDemand, fit: HouseholdFit | None) -> Floats:
    """(products,), positive and summing to one. A stranger, `None`, gets the population's."""
    type_weights = catalogue.type_demand
    if fit is not None:
        novelty = look_up(fit.type_ids, fit.type_novelty, catalogue.type_ids, 0)
        type_weights = fit.population_weight * type_weights + novelty
    demand = type_weights[catalogue.type_rows]
    demand *= catalogue.share_of_type
    if fit is not None:
        rows, listed = locate(catalogue.product_ids, fit.product_ids)
        demand[rows] += fit.probabilities[listed]
    demand /= demand.sum()
    return demand
