"""What the filter believes of a household's cupboards and tastes, in a shopper's units."""

from dataclasses import dataclass

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.household.belief import Belief
from recommender.household.kitchen import WEEK
from recommender.household.process import utility_shares
from recommender.household.purchases import UNTYPED, Purchases
from recommender.household.tables import largest, locate
from recommender.stored import Stored, are_columns, have_rows


@dataclass(frozen=True)
class Pantry(Stored):
    """The types bought most, by id. A pack is the size that the household usually buys."""

    day: int
    type_ids: Ints
    stock: Floats  # packs at home on `day`
    incoming: Floats  # packs ordered and not yet delivered
    arrival: int  # the day by which they will have been
    weekly_use: Floats  # packs
    running_out: Floats  # the chance that the next seven days need more than stock and incoming
    bundle_type_ids: Ints  # (bundles, bundle_size), padded with UNTYPED; most valued first
    bundle_utilities: Floats  # u, summing to one
    bundle_servings: Floats  # a week; their sum is N

    def is_coherent(self) -> bool:
        return (
            are_columns(self.type_ids, self.stock, self.incoming, self.weekly_use, self.running_out)
            and are_columns(self.bundle_utilities, self.bundle_servings)
            and have_rows(len(self.bundle_utilities), self.bundle_type_ids)
        )

    @classmethod
    def unknown(cls, day: int) -> "Pantry":
        ids, none = np.zeros(0, np.int64), np.zeros(0)
        return cls(day, ids, none, none, day, none, none, ids.reshape(0, 1), none, none)

    def stock_on(self, day: int) -> Floats:
        """For a day after the fit, which can be up to a week old."""
        if day < self.arrival:
            return self.stock
        eaten = self.weekly_use * (day - self.arrival) / WEEK
        return np.maximum(0, self.stock + self.incoming - eaten)


def read_pantry(belief: Belief, lines: Purchases, received: Purchases, today: int) -> Pantry:
    kitchen, settings = belief.kitchen, belief.settings
    count = len(kitchen.type_ids)
    columns, typed = locate(kitchen.type_ids, lines.type_ids)
    packs, amounts = lines.packs[typed], (lines.packs * lines.sizes)[typed]
    pack = np.bincount(columns, amounts, count) / np.bincount(columns, packs, count)
    columns, typed = locate(kitchen.type_ids, received.type_ids)
    on_the_way = received.packs * received.sizes * (received.arrivals > today)
    incoming = np.bincount(columns, on_the_way[typed], count) / pack
    packs_a_lot = kitchen.lots[-1] / pack
    periods_a_week = WEEK / kitchen.periods[-1]
    stock = belief.stock_on(today)

    types = np.sort(largest(kitchen.frequency[-1], settings.max_types))
    appetite = belief.appetite().mean(axis=0)
    bundles = np.append(types, np.arange(count, len(appetite)))
    bundles = bundles[largest(appetite[bundles], len(bundles))]
    members = np.full((len(bundles), settings.bundle_size), UNTYPED)
    rows, columns = kitchen.members[bundles].nonzero()
    members[rows, np.arange(len(rows)) - rows.searchsorted(rows)] = kitchen.type_ids[columns]
    return Pantry(
        day=today,
        type_ids=kitchen.type_ids[types],
        stock=np.maximum(0, stock.mean(axis=0) * packs_a_lot - incoming)[types],
        incoming=incoming[types],
        arrival=max(today, int(kitchen.days[-1])),
        weekly_use=(belief.use().mean(axis=0) * periods_a_week * packs_a_lot)[types],
        running_out=belief.chance_of_need(stock, periods_a_week)[types],
        bundle_type_ids=members,
        bundle_utilities=utility_shares(appetite[bundles]),
        bundle_servings=appetite[bundles] * periods_a_week,
    )
