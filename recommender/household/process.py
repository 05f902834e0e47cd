"""The household decision process (the paper's Section 2.1 and Figure 1).

Arrays hold one household, real or imagined, in each row. `resources` is the paper's R, of shape
(bundles, ingredients), in packs a serving.

The parameters (u, N) are held as one vector, `appetite`. Equation 1 under `sum(C) = N` peaks where
`1 + C` is proportional to `u`, and the scale of `u` is free, so we set `u = 1 + appetite` and
`N = sum(appetite)`. An appetite is then in servings a week, and can be learned bundle by bundle.
"""

import numpy as np

from recommender.arrays import Floats
from recommender.household.settings import Settings


def utility(servings: Floats, utilities: Floats) -> Floats:
    """Equation 1, Cobb-Douglas: `U(C) = prod_k (1 + C_k)^u_k`. (rows, bundles) -> (rows,)."""
    return np.asarray(np.prod((1 + servings) ** utilities, axis=-1))


def marginal_utility(servings: Floats, utilities: Floats) -> Floats:
    """What one more serving of each bundle adds to the logarithm of Equation 1."""
    return utilities * np.log1p(1 / (1 + servings))


def greedy_plan(utilities: Floats, total: Floats) -> Floats:
    """C: add the bundle of highest marginal utility until `total` servings are planned.

    `utilities` is (rows, bundles); `total` is (rows,), in whole servings.
    """
    rows, bundles = utilities.shape
    row_starts = np.arange(rows) * bundles
    flat_utilities = utilities.ravel()
    servings = np.zeros(rows * bundles)
    gains = marginal_utility(servings, flat_utilities)
    for planned in range(int(total.max())):
        best = (row_starts + gains.reshape(rows, bundles).argmax(axis=1))[planned < total]
        servings[best] += 1
        gains[best] = marginal_utility(servings[best], flat_utilities[best])
    return servings.reshape(rows, bundles)


def appetite_for(utilities: Floats, total: float) -> Floats:
    """The paper's (u, N) as an appetite. A bundle too weak ever to be planned gets none."""
    appetite = np.maximum(0, utilities / utilities.sum() * (total + len(utilities)) - 1)
    return np.asarray(appetite * total / appetite.sum())


def utility_shares(appetite: Floats) -> Floats:
    """The paper's u, scaled to sum to one. (bundles,) -> (bundles,)."""
    return np.asarray((1 + appetite) / (1 + appetite).sum())


def perturb(appetite: Floats, variety: float, rng: np.random.Generator) -> Floats:
    """This week's appetite: never negative, of the same mean, of variance `variety * appetite`."""
    return rng.gamma(appetite / variety, variety) if variety else appetite


def plan(appetite: Floats) -> Floats:
    """The greedy plan for a week's appetite, without the loop. (rows, bundles) -> the same.

    The planner takes servings in order of marginal utility. Here it stops where that falls to 1,
    which is after about `sum(appetite)` servings.
    """
    return np.floor(1 / np.expm1(1 / (1 + appetite)))


def least_appetite(servings: Floats) -> Floats:
    """The appetite at which `plan` reaches this many servings, of one or more."""
    return 1 / np.log1p(1 / servings) - 1


def purchase(wanted: Floats, stock: Floats) -> Floats:
    """P: the whole packs that bring the stock up to what is wanted."""
    return np.ceil(np.maximum(0, wanted - stock))


def update_stock(stock: Floats, bought: Floats, need: Floats) -> Floats:
    """`S + P - need`, where nobody eats less than nothing or more than there is."""
    return np.maximum(0, stock + bought - np.maximum(0, need))


def spoil(stock: Floats, settings: Settings, rng: np.random.Generator) -> Floats:
    """Now and then a stock is lost: it goes off, is forgotten, or guests eat it."""
    return stock * (rng.random(stock.shape) >= settings.spoilage)


def live_week(
    stock: Floats, servings: Floats, resources: Floats, settings: Settings, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Shop for the planned servings and eat them: purchases and new stock, (rows, ingredients)."""
    stock, planned = spoil(stock, settings, rng), servings @ resources
    need = planned * rng.normal(1, settings.need_noise, planned.shape)
    wanted = need + planned * rng.normal(0, settings.purchase_noise, planned.shape)
    bought = purchase(wanted, stock)
    return bought, update_stock(stock, bought, need)
