"""Table 2's greedy step: the attribute, and the products to promote, of least expected cost.

Shapes: n products in b branches, of which the first m = 0..M of M candidates are promoted.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from navigation.tree.settings import TreeSettings
from navigation.tree.splits import Split
from recommender.arrays import Floats, Ints

# Costs that agree to this many places are tied, so rounding error never picks the winner.
COST_DECIMALS = 9


@dataclass(frozen=True, eq=False)
class Choice:
    split: Split
    promoted: Ints
    expected_cost: float


def greedy_step(splits: list[Split], weights: Floats, settings: TreeSettings) -> Choice | None:
    """The cheapest page for products with these weights (n,), or None if that is a listing.

    A product promoted further up weighs 0. Ties go to the listing, then to the earlier split,
    then to fewer promoted products.
    """
    if not splits or not weights.any():
        return None
    pricing = Pricing(weights / weights.sum(), likeliest(weights, settings.max_promoted), settings)
    best = min(map(pricing.cheapest, splits), key=lambda choice: choice.expected_cost)
    return best if best.expected_cost < pricing.as_listing else None


def promote_again(split: Split, promoted: Ints, weights: Floats, settings: TreeSettings) -> Ints:
    """For other weights (n,): those promoted that still weigh anything, and any that now pay."""
    kept = promoted[weights[promoted] > 0]
    if not weights.any():
        return kept
    others = likeliest(weights, settings.max_promoted)
    candidates = np.append(kept, others[~np.isin(others, kept)])[: settings.max_promoted]
    pricing = Pricing(weights / weights.sum(), candidates, settings)
    chosen = pricing.cheapest(split, at_least=len(kept)).promoted
    return chosen[by_demand(weights[chosen])]


def by_demand(weights: Floats) -> Ints:
    """Indices from the heaviest down; equals keep their order."""
    return np.argsort(-weights, kind="stable")


def likeliest(weights: Floats, most: int) -> Ints:
    """The start of `by_demand`, without those that weigh nothing."""
    least = np.sort(weights)[-most] if 0 < most < len(weights) else 0
    heavy = np.flatnonzero((weights >= least) & (weights > 0))
    return heavy[by_demand(weights[heavy])[:most]]


@dataclass(frozen=True, eq=False)
class Pricing:
    """What the pages that one node could have would cost."""

    shares: Floats  # (n,) summing to 1
    candidates: Ints  # (M,)
    settings: TreeSettings

    @property
    def as_listing(self) -> float:
        listed = np.sort(self.shares)[::-1] @ self._option_costs
        return round(float(listed), COST_DECIMALS)

    def cheapest(self, split: Split, at_least: int = 0) -> Choice:
        costs = np.round(self.of_split(split), COST_DECIMALS)
        count = at_least + int(costs[at_least:].argmin())
        return Choice(split, self.candidates[:count], float(costs[count]))

    def of_split(self, split: Split) -> Floats:
        """With each number of products promoted (M + 1,)."""
        order = split.ordered(self.shares, catch_alls_last=self.settings.coherent)
        # A product in several branches is taken from the first. From here on, branches are places.
        branch_of = split.first_places(order)
        mass = self._left(self.shares, branch_of, len(order))
        if self.settings.child_cost == "entropy":
            below = self._entropy_costs(mass, self._left(self._terms, branch_of, len(order)))
        else:
            below = self._flat_costs(branch_of, len(order))
        free = len(order) - np.count_nonzero(split.catch_alls & self.settings.coherent)
        mass[:, :free] = -np.sort(-mass[:, :free])
        positions = np.arange(len(mass))[:, None] + np.arange(len(order))
        costs = self.settings.costs
        choosing = mass * costs.of_options(positions)
        promoting = self.shares[self.candidates] * costs.of_options(np.arange(len(mass) - 1))
        total: Floats = np.append(0, np.cumsum(promoting)) + (choosing + below).sum(axis=1)
        return total

    @cached_property
    def _option_costs(self) -> Floats:
        return self.settings.costs.of_options(np.arange(len(self.shares)))

    @cached_property
    def _terms(self) -> Floats:
        return -self.shares * _log2(self.shares)

    @cached_property
    def _by_demand(self) -> Ints:
        return by_demand(self.shares)

    def _left(self, values: Floats, branch_of: Ints, branches: int) -> Floats:
        """Values (n,) summed by branch, without the first m candidates (M + 1, b)."""
        gone = np.zeros((len(self.candidates) + 1, branches))
        gone[np.arange(1, len(gone)), branch_of[self.candidates]] = values[self.candidates]
        return np.maximum(np.bincount(branch_of, values, branches) - np.cumsum(gone, axis=0), 0)

    def _entropy_costs(self, mass: Floats, terms: Floats) -> Floats:
        """Each branch at its entropy bound, but no less than a first option (M + 1, b).

        `terms` sums -p log p over a branch, so its mass times its entropy is terms + mass log mass.
        """
        costs = self.settings.costs
        bound = (terms + mass * _log2(mass)) / costs.capacity
        return np.maximum(bound, mass * (costs.read + costs.follow))

    def _flat_costs(self, branch_of: Ints, branches: int) -> Floats:
        """Each branch as a list in order of demand, as in the paper (M + 1, b)."""
        homes = branch_of[self._by_demand].astype(np.min_scalar_type(branches))  # sorts by radix
        listed = self.shares[self._by_demand[np.argsort(homes, kind="stable")]]
        sizes = np.bincount(homes, minlength=branches)
        stops = np.cumsum(sizes)
        starts = stops - sizes
        paid = listed * self._option_costs[np.arange(len(listed)) - np.repeat(starts, sizes)]
        whole = np.diff(np.append(0, np.cumsum(paid))[stops], prepend=0)
        below = np.tile(whole, (len(self.candidates) + 1, 1))
        # The likeliest products are promoted first, so each leaves from the head of its list.
        for count, branch in enumerate(branch_of[self.candidates].tolist(), 1):
            starts[branch] += 1
            left = listed[starts[branch] : stops[branch]]
            below[count:, branch] = left @ self._option_costs[: len(left)]
        return below


def _log2(values: Floats) -> Floats:
    """Finite at 0, where it is only ever multiplied by 0."""
    logs: Floats = np.log2(np.maximum(values, np.finfo(np.float64).tiny))
    return logs
