"""Table 2's greedy step: the attribute, and the products to promote, of least expected cost.

All splits are priced at once. Shapes: n products, of which m = 0..M are promoted, and a
attributes, whose b branches lie side by side with each attribute's remainder last.
"""

from dataclasses import dataclass

import numpy as np

from navigation.tree.attributes import name_in_paths
from navigation.tree.costs import CostModel
from navigation.tree.selection import Selection, Split
from navigation.tree.settings import TreeSettings
from recommender.arrays import Floats, Ints, Mask

# Costs that agree to this many places are tied, so rounding error never picks the winner.
COST_DECIMALS = 9


@dataclass(frozen=True, eq=False)
class Choice:
    split: Split
    promoted: Ints
    expected_cost: float


@dataclass(frozen=True, eq=False)
class Candidates:
    """The branches of every attribute on offer. An empty remainder costs nothing."""

    selection: Selection
    columns: Ints  # (b,)
    attribute_of: Ints  # (b,)
    starts: Ints  # (a,)
    remainders: Ints  # (a,)

    @classmethod
    def of(cls, selection: Selection, offered: Mask) -> "Candidates":
        table = selection.facets.columns
        filled = selection.counts > 0
        filled[table.remainders] = True
        columns = np.flatnonzero(filled & offered[table.attribute_of])
        remainders = np.searchsorted(columns, table.remainders[offered])
        attribute_of = np.searchsorted(remainders, np.arange(len(columns)))
        return cls(selection, columns, attribute_of, np.append(0, remainders[:-1] + 1), remainders)

    def split(self, attribute: int) -> Split:
        facet = self.selection.facets.columns.facets[self.columns[self.starts[attribute]]]
        return self.selection.split(name_in_paths(facet.attribute))

    def holding(self, products: Ints) -> Floats:
        """1 where a branch holds one of these M products (M, b)."""
        return self._with_remainders(self.selection.members[products].toarray(), 1.0)

    def left_after(self, values: Floats, top: Ints, holding: Floats) -> Floats:
        """Values (n,) summed by branch, without the first m of the `top` products (M + 1, b)."""
        by_column = np.asarray(values[None] @ self.selection.members, np.float64)
        whole = self._with_remainders(by_column, values.sum())
        gone = np.cumsum(holding * values[top, None], axis=0)
        return np.maximum(np.vstack([whole, whole - gone]), 0)

    def _with_remainders(self, by_column: Floats, total: float) -> Floats:
        sums = by_column[:, self.columns]
        sums[:, self.remainders] = total - np.add.reduceat(sums, self.starts, axis=1)
        return sums


def greedy_step(selection: Selection, weights: Floats, settings: TreeSettings) -> Choice | None:
    """The cheapest page for products with these weights (n,), or None if that is a listing.

    A product promoted further up weighs 0. Ties go to the listing, then to fewer promoted
    products, then to the attribute that sorts first.
    """
    offered = selection.splitting_attributes(settings.categories_first)
    if not offered.any() or not weights.any():
        return None
    costs, shares = settings.costs, weights / weights.sum()
    descending = np.sort(shares)[::-1]
    as_listed = descending * costs.of_options(np.arange(len(shares)))
    most = min(settings.max_promoted, int(np.count_nonzero(shares)))
    top = by_demand(shares, among=shares >= descending[max(most - 1, 0)])[:most]

    candidates = Candidates.of(selection, offered)
    holding = candidates.holding(top)
    mass = candidates.left_after(shares, top, holding)
    if settings.child_cost == "entropy":
        terms = -shares * _log2(shares)
        below = entropy_costs(costs, mass, candidates.left_after(terms, top, holding))
    else:
        below = flat_costs(costs, candidates, shares, len(top))
    promoting = np.append(0, np.cumsum(as_listed[:most]))[:, None]
    branching = np.add.reduceat(
        choosing_costs(costs, candidates, mass) + below, candidates.starts, 1
    )
    expected = np.round(promoting + branching, COST_DECIMALS)  # (M + 1, a)

    count, attribute = divmod(int(expected.argmin()), expected.shape[1])
    if np.round(as_listed.sum(), COST_DECIMALS) <= expected[count, attribute]:
        return None
    return Choice(candidates.split(attribute), top[:count], float(expected[count, attribute]))


def by_demand(weights: Floats, among: Mask | None = None) -> Ints:
    """Indices from the heaviest down; equals keep their order."""
    indices = np.arange(len(weights)) if among is None else np.flatnonzero(among)
    return indices[np.argsort(-weights[indices], kind="stable")]


def choosing_costs(costs: CostModel, candidates: Candidates, mass: Floats) -> Floats:
    """Picking a branch when each attribute's are in order of mass, after m products (M + 1, b)."""
    # No mass exceeds 1, so spacing attributes 2 apart sorts within each of them in one call.
    spacing = 2.0 * candidates.attribute_of
    ordered: Floats = spacing - np.sort(spacing - mass, axis=1)
    rank = np.arange(len(spacing)) - candidates.starts[candidates.attribute_of]
    option_costs = costs.of_options(np.arange(len(rank) + len(mass)))
    return ordered * option_costs[np.arange(len(mass))[:, None] + rank]


def entropy_costs(costs: CostModel, mass: Floats, terms: Floats) -> Floats:
    """Each branch at its entropy bound, but no less than a first option (M + 1, b).

    `terms` sums -p log p over a branch, so its mass times its entropy is terms + mass log mass.
    """
    bits = terms + mass * _log2(mass)
    return np.maximum(bits / costs.capacity, mass * (costs.read + costs.follow))


def flat_costs(costs: CostModel, candidates: Candidates, shares: Floats, most: int) -> Floats:
    """Each branch as a list in order of demand, as in the paper (M + 1, b)."""
    order = by_demand(shares)
    option_costs = costs.of_options(np.arange(len(order)))
    below = np.zeros((most + 1, len(candidates.columns)))
    for attribute, start in enumerate(candidates.starts):
        split = candidates.split(attribute)
        ranks = np.argsort(split.branch_of[order], kind="stable")
        for branch, ranked in enumerate(np.split(ranks, np.cumsum(split.counts[:-1])), start):
            listed = shares[order[ranked]]
            # The likeliest products are promoted first, so each leaves from the head of its list.
            for gone, since in enumerate([0, *(ranked[ranked < most] + 1)]):
                below[since:, branch] = listed[gone:] @ option_costs[: len(listed) - gone]
    return below


def _log2(values: Floats) -> Floats:
    """Finite at 0, where it is only ever multiplied by 0."""
    logs: Floats = np.log2(np.maximum(values, np.finfo(np.float64).tiny))
    return logs
