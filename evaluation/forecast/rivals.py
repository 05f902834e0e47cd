"""The next-basket methods to beat, tuned on the shop's own earlier orders."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from evaluation.forecast.measures import recall
from evaluation.holdout import Holdout
from recommender.arrays import Floats, Ints
from recommender.household import Purchases
from recommender.household.tables import largest

MEMORIES = (0.9, 0.6, 0.7, 0.8, 0.85, 0.93, 0.96, 0.98)
NEIGHBOURS = (100, 30, 300)
OWN_SHARES = (0.7, 0.3, 0.5, 0.9)
TUNING_HOUSEHOLDS = 1000
TIE_BREAK = 1e-3


@dataclass(frozen=True)
class Tuned:
    memory: float = MEMORIES[0]
    neighbours: int = NEIGHBOURS[0]
    own_share: float = OWN_SHARES[0]


def order_ages(lines: Purchases) -> Ints:
    """For each line, how many orders its household has placed since."""
    _, firsts, orders = np.unique(lines.order_ids, return_index=True, return_inverse=True)
    households = lines.household_ids[firsts]
    in_turn = np.lexsort((lines.days[firsts], households))
    ends = np.searchsorted(households[in_turn], households[in_turn], side="right")
    ages = np.empty(len(firsts), np.int64)
    ages[in_turn] = ends - 1 - np.arange(len(firsts))
    return ages[orders]


class Recency:
    """The share of a household's orders that held a product, older ones counting less.

    Best sellers break ties and fill a short list. With a memory of 1 it is `personal_top`.
    """

    def __init__(self, lines: Purchases, product_ids: Ints, memory: float) -> None:
        columns = np.searchsorted(product_ids, lines.product_ids)
        once = np.unique(lines.order_ids * len(product_ids) + columns, return_index=True)[1]
        lines, columns = lines[once], columns[once]
        self.household_ids, rows = np.unique(lines.household_ids, return_inverse=True)
        weights = np.power(float(memory), order_ages(lines))
        firsts = np.unique(lines.order_ids, return_index=True)[1]
        # One more order than it has, so that nothing is certain.
        orders = np.bincount(rows[firsts], weights[firsts]) + 1
        shape = len(self.household_ids), len(product_ids)
        self.shares = sparse.csr_array((weights / orders[rows], (rows, columns)), shape=shape)
        self.popularity = TIE_BREAK * self.shares.sum(axis=0) / shape[0]

    def row(self, household_id: int) -> int:
        return int(np.searchsorted(self.household_ids, household_id))

    def forecast(self, household_id: int) -> Floats:
        row = self.row(household_id)
        own = slice(*self.shares.indptr[row : row + 2])
        chances: Floats = self.popularity.copy()
        chances[self.shares.indices[own]] += self.shares.data[own]
        return chances


class Neighbours:
    """Recency, mixed with its mean over the households most alike by cosine."""

    def __init__(self, recency: Recency, count: int, own_share: float) -> None:
        self.recency, self.count, self.own_share = recency, count, own_share
        lengths = np.sqrt(recency.shares.power(2).sum(axis=1))
        self.directions = (sparse.diags_array(1 / lengths) @ recency.shares).T.tocsr()

    def around(self, household_id: int) -> Floats:
        shares, row = self.recency.shares, self.recency.row(household_id)
        likeness = (shares[[row]] @ self.directions).toarray()[0]
        likeness[row] = -1
        nearest = largest(likeness, min(self.count, len(likeness) - 1))
        return np.asarray(shares[nearest].sum(axis=0) / max(1, len(nearest)))

    def forecast(self, household_id: int) -> Floats:
        return mix(self.recency.forecast(household_id), self.around(household_id), self.own_share)


def mix(own: Floats, around: Floats, own_share: float) -> Floats:
    return own_share * own + (1 - own_share) * around


def tune(holdout: Holdout) -> Tuned:
    """For the best Recall@10 on each household's last order before the cutoff."""
    is_last = order_ages(holdout.past) == 0
    earlier = holdout.past[~is_last]
    drawn = np.random.default_rng(0).permutation(np.unique(earlier.household_ids))
    last = holdout.past[is_last & np.isin(holdout.past.household_ids, drawn[:TUNING_HOUSEHOLDS])]
    answers = {pk: np.unique(holdout.rows(lines.product_ids)) for pk, lines in last.by_household()}
    if not answers:
        return Tuned()

    def hits(pk: int, forecast: Floats) -> float:
        return recall(largest(forecast, 10), answers[pk])

    models = {memory: Recency(earlier, holdout.product_ids, memory) for memory in MEMORIES}
    memory = max(
        models, key=lambda each: sum(hits(pk, models[each].forecast(pk)) for pk in answers)
    )
    totals = {(count, share): 0.0 for count in NEIGHBOURS for share in OWN_SHARES}
    for count in NEIGHBOURS:
        neighbours = Neighbours(models[memory], count, own_share=0)
        for pk in answers:
            own, around = models[memory].forecast(pk), neighbours.around(pk)
            for share in OWN_SHARES:
                totals[count, share] += hits(pk, mix(own, around, share))
    return Tuned(memory, *max(totals, key=totals.__getitem__))
