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
TINY = np.finfo(np.float64).tiny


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
    return best if pricing.beats_listing(best.expected_cost) else None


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
    return (-weights).argsort(kind="stable")


def likeliest(weights: Floats, most: int) -> Ints:
    """The start of `by_demand`, without those that weigh nothing."""
    least = np.partition(weights, -most)[-most] if 0 < most < len(weights) else 0
    [heavy] = (weights >= least if least > 0 else weights > 0).nonzero()
    return heavy[by_demand(weights[heavy])[:most]]


@dataclass(frozen=True, eq=False)
class Pricing:
    """What the pages that one node could have would cost."""

    shares: Floats  # (n,) summing to 1
    candidates: Ints  # (M,)
    settings: TreeSettings

    def beats_listing(self, cost: float) -> bool:
        # No list's mean position is under 4 / (9 sum p^2) - 1/2, which a triangle of shares
        # attains. That settles it for a large node without sorting it.
        costs = self.settings.costs
        if cost < costs.follow + costs.read * 4 / (9 * (self.shares @ self.shares)):
            return True
        return cost < round(float(np.sort(self.shares)[::-1] @ self._option_costs), COST_DECIMALS)

    def cheapest(self, split: Split, at_least: int = 0) -> Choice:
        costs = self.of_split(split).round(COST_DECIMALS)
        count = at_least + int(costs[at_least:].argmin())
        return Choice(split, self.candidates[:count], float(costs[count]))

    def of_split(self, split: Split) -> Floats:
        """With each number of products promoted (M + 1,)."""
        totals = split.totals(self.shares)
        order = split.ordered(totals, catch_alls_last=self.settings.coherent)
        homes = split.homes
        if homes is None:  # a product in several branches is taken from the first
            homes = order[split.first_places(order)]
            totals = np.bincount(homes, self.shares, len(order)).astype(np.float64)
        # From here on, branches are places.
        places = order.argsort()
        taken_from = places[homes[self.candidates]]
        mass = self._left(totals[order], self.shares, taken_from)
        if self.settings.child_cost == "entropy":
            terms = np.bincount(homes, self._terms, len(order)).astype(np.float64)
            below = self._entropy_costs(mass, self._left(terms[order], self._terms, taken_from))
        else:
            below = self._flat_costs(places[homes], len(order))
        free = len(order) - np.count_nonzero(split.catch_alls & self.settings.coherent)
        mass[:, :free] = -np.sort(-mass[:, :free])
        positions = np.arange(len(mass))[:, None] + np.arange(len(order))
        choosing = mass * self.settings.costs.of_options(np.arange(sum(mass.shape)))[positions]
        total: Floats = self._promoting + (choosing + below).sum(axis=1)
        return total

    @cached_property
    def _promoting(self) -> Floats:
        """What is spent on the promoted products themselves (M + 1,)."""
        options = self.settings.costs.of_options(np.arange(len(self.candidates)))
        return np.concatenate([[0], (self.shares[self.candidates] * options).cumsum()])

    @cached_property
    def _option_costs(self) -> Floats:
        return self.settings.costs.of_options(np.arange(len(self.shares)))

    @cached_property
    def _terms(self) -> Floats:
        return -self.shares * _log2(self.shares)

    @cached_property
    def _by_demand(self) -> Ints:
        return by_demand(self.shares)

    def _left(self, totals: Floats, values: Floats, taken_from: Ints) -> Floats:
        """Totals (b,) of values (n,), less the first m candidates' in their branches (M + 1, b)."""
        gone = np.zeros((len(self.candidates) + 1, len(totals)))
        gone[np.arange(1, len(gone)), taken_from] = values[self.candidates]
        left: Floats = np.maximum(totals - gone.cumsum(axis=0), 0)
        return left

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
    logs: Floats = np.log2(values + TINY)
    return logs
