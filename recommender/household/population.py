"""What the whole shop's orders say: bundles, priors for a household, and demand per product."""

from dataclasses import dataclass

from recommender.arrays import Floats, Ints
from recommender.household.bundles import discover_bundles
from recommender.household.purchases import Purchases, week_of
from recommender.household.settings import Settings
from recommender.household.tables import Stored, tabulate


@dataclass(frozen=True)
class ShopModel(Stored):
    """A basket is all that one household ordered in one week."""

    product_ids: Ints  # sorted
    product_demand: Floats  # the share of baskets that hold the product, recent ones counting more
    type_ids: Ints  # sorted
    type_demand: Floats  # the same, of the type
    type_packs: Floats  # mean packs in a basket that holds the type
    bundle_type_ids: Ints  # (bundles, bundle_size); every type is also a bundle by itself
    bundle_demand: Floats  # the share of baskets that hold the bundle beyond chance; descending


def fit_shop(purchases: Purchases, today: int, settings: Settings) -> ShopModel:
    """Fit on the orders up to and including `today`, a `date.toordinal()`."""
    lines = purchases.until(today)
    span = week_of(today) + 1
    basket_keys = lines.household_ids * span + week_of(lines.days)
    baskets, type_ids, packs = tabulate(basket_keys, lines.type_ids, lines.packs)
    _, product_ids, product_packs = tabulate(basket_keys, lines.product_ids, lines.packs)
    holds_type = packs.sign()

    weeks = baskets % span
    recency = settings.population_memory ** (weeks.max(initial=0) - weeks)
    recency /= recency.sum()
    bundles, bundle_demand = discover_bundles(holds_type, settings)
    return ShopModel(
        product_ids=product_ids,
        product_demand=product_packs.sign().T @ recency,
        type_ids=type_ids,
        type_demand=holds_type.T @ recency,
        type_packs=packs.sum(axis=0) / holds_type.sum(axis=0),
        bundle_type_ids=type_ids[bundles],
        bundle_demand=bundle_demand,
    )
