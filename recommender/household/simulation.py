"""An artificial household, and the bundles that the paper simulates."""

import numpy as np

from recommender.arrays import Floats
from recommender.household.process import greedy_plan, live_week, perturb
from recommender.household.settings import Settings

TABLE_1_UTILITIES = np.array([0.3, 0.3, 0.7, 0.3, 0.7])
TABLE_1_RESOURCES = np.array(
    [  # peanut butter, banana, tomato, jam, bread, wheaties, milk
        [0.05, 0, 0, 0, 0.1, 0, 0],
        [0, 0.2, 0, 0, 0.1, 0, 0],
        [0, 0, 1.0, 0, 0.1, 0, 0],
        [0, 0, 0, 0.15, 0.1, 0, 0],
        [0, 0, 0, 0, 0, 0.15, 0.25],
    ]
)


def simulate(
    resources: Floats, appetite: Floats, weeks: int, settings: Settings, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Each week's purchases and closing stock, both (weeks, ingredients), from an empty pantry."""
    appetites = perturb(np.tile(appetite, (weeks, 1)), settings.variety, rng)
    servings = greedy_plan(1 + appetites, np.rint(appetites.sum(axis=1)))
    bought = np.zeros((weeks, resources.shape[1]))
    stock = np.zeros((weeks + 1, resources.shape[1]))
    for week in range(weeks):
        bought[week], stock[week + 1] = live_week(
            stock[week], servings[week], resources, settings, rng
        )
    return bought, stock[1:]
