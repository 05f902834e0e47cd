"""The household model of Price, Greiner, Häubl and Flatt (2006); see docs/methods/household.md."""

from recommender.household.demand import (
    CatalogueDemand,
    Occasion,
    catalogue_demand,
    household_demand,
    occasion,
    order_probabilities,
)
from recommender.household.forecast import HouseholdFit, fit_household
from recommender.household.pantry import Pantry
from recommender.household.purchases import Corrections, Purchases
from recommender.household.settings import Method, Settings
from recommender.household.tracking import Checkpoint
from recommender.household.training import ShopModel, fit_shop

__all__ = [
    "CatalogueDemand",
    "Checkpoint",
    "Corrections",
    "HouseholdFit",
    "Method",
    "Occasion",
    "Pantry",
    "Purchases",
    "Settings",
    "ShopModel",
    "catalogue_demand",
    "fit_household",
    "fit_shop",
    "household_demand",
    "occasion",
    "order_probabilities",
]
