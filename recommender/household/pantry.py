"""The filter run on one real household, whose ingredients are product types."""

from dataclasses import dataclass

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.household.particles import ParticleFilter
from recommender.household.population import ShopModel
from recommender.household.settings import Settings
from recommender.household.tables import locate, look_up

LEAST_DEMAND = 0.01  # for a type that the shop has hardly sold, or not yet


@dataclass(frozen=True)
class Pantry:
    probability: Floats  # (types,): of being bought in the next week with an order
    stock: Floats  # (types,): packs expected at the start of that week
    resources: Floats  # (bundles, types)
    appetite: Floats  # (bundles,)


def track_pantry(
    shop: ShopModel,
    type_ids: Ints,
    bought: Floats,
    idle_weeks: Ints,
    settings: Settings,
    rng: np.random.Generator,
) -> Pantry:
    """`bought` is packs, (weeks with an order, types); `idle_weeks` follow each of its rows."""
    resources, prior = household_bundles(shop, type_ids, bought)
    if not len(type_ids):
        return Pantry(np.zeros(0), np.zeros(0), resources, prior)
    model = ParticleFilter(resources, prior, settings, rng)
    particles = model.start()
    for week, idle in zip(bought, idle_weeks, strict=True):
        particles = model.skip(model.observe(particles, week), idle)
    return Pantry(
        probability=model.predict(particles).probability,
        stock=particles.stock.mean(axis=0),
        resources=resources,
        appetite=model.appetite(particles).mean(axis=0),
    )


def household_bundles(shop: ShopModel, type_ids: Ints, bought: Floats) -> tuple[Floats, Floats]:
    """R and the prior appetite: each type by itself, then the shop's bundles that apply.

    One applies if the household has bought it whole and it shares no type with a commoner one.
    Overlapping bundles would chain the filter's blocks into one.
    """
    members = list(np.eye(len(type_ids), dtype=bool))
    demand = list(look_up(shop.type_ids, shop.type_demand, type_ids, 0))
    taken = np.zeros(len(type_ids), bool)
    for bundle, bundle_demand in zip(shop.bundle_type_ids, shop.bundle_demand, strict=True):
        columns, found = locate(type_ids, bundle)
        if found.all() and not taken[columns].any() and bought[:, columns].all(axis=1).any():
            taken[columns] = True
            members.append(np.isin(type_ids, bundle))
            demand.append(bundle_demand)

    # A serving is the usual purchase; the population's counts as one more of the household's.
    shop_packs = look_up(shop.type_ids, shop.type_packs, type_ids, 1)
    usual_packs = (bought.sum(axis=0) + shop_packs) / (np.count_nonzero(bought, axis=0) + 1)
    resources = np.reshape(members, (len(members), len(type_ids))) * usual_packs
    return resources, np.maximum(demand, LEAST_DEMAND)
