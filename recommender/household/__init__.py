"""The household model of Price, Greiner, Häubl and Flatt (2006); see docs/methods/household.md."""

from recommender.household.demand import CatalogueDemand, catalogue_demand, household_demand
from recommender.household.forecast import HouseholdFit, fit_household
from recommender.household.population import ShopModel, fit_shop
from recommender.household.purchases import Purchases
from recommender.household.settings import Settings

__all__ = [
    "CatalogueDemand",
    "HouseholdFit",
    "Purchases",
    "Settings",
    "ShopModel",
    "catalogue_demand",
    "fit_household",
    "fit_shop",
    "household_demand",
]
