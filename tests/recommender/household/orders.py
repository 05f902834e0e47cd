"""Small histories. A product's id is ten times its type's, plus its own number."""

from dataclasses import replace
from datetime import date

import numpy as np

from recommender.household import Purchases, Settings, fit_household

SETTINGS = Settings()
MONDAY = date(2027, 1, 4).toordinal()
MILK, OTHER_MILK, SPAGHETTI, SAUCE, COFFEE, RICE = 10, 11, 20, 30, 40, 50


def weekly(baskets, household=1, weeks_apart=1):
    """Each basket is {product: packs}. The last comes a week before MONDAY."""
    rows = [
        (household * 1000 + order, MONDAY - 7 - 7 * weeks_apart * (len(baskets) - 1 - order), *line)
        for order, basket in enumerate(baskets)
        for line in basket.items()
    ]
    orders, days, products, packs = np.array(rows, np.int64).reshape(-1, 4).T
    return Purchases(
        household_ids=np.full(len(rows), household),
        order_ids=orders,
        days=days,
        arrivals=days,
        product_ids=products,
        type_ids=products // 10,
        packs=packs.astype(float),
        sizes=np.ones(len(rows)),
        prices=np.full(len(rows), 100.0),
        discounted=np.zeros(len(rows), bool),
    )


def joined(*histories):
    return Purchases.join(histories)


def changed(lines, where, **values):
    return replace(lines, **{k: np.where(where, v, getattr(lines, k)) for k, v in values.items()})


def town(households=40, weeks=12):
    """Each household has its own rates, and cooks spaghetti with sauce now and then."""
    rng, histories = np.random.default_rng(0), []
    products = np.array([MILK, OTHER_MILK, COFFEE, RICE, *range(60, 300, 10)])
    for household in range(100, 100 + households):
        rates = rng.beta(0.5, 1.5, len(products))
        baskets = [
            dict.fromkeys(products[rng.random(len(products)) < rates], 1)
            | ({SPAGHETTI: 1, SAUCE: 1} if rng.random() < 0.25 else {})
            for _ in range(weeks)
        ]
        histories.append(weekly(baskets, household))
    return joined(*histories)


def fit(shop, lines, days_later=0, seed=0, settings=SETTINGS, **evidence):
    return fit_household(shop, lines, MONDAY + days_later, settings, seed, **evidence)[0]


def chance(household, product):
    return household.probabilities[household.product_ids == product].item()


def in_pantry(household, values, product):
    return values[household.pantry.type_ids == product // 10].item()
