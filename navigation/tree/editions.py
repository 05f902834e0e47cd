"""A tree as it is stored: a plan, and enough of its demand to expand any other node alike.

The forecast moves on with every fit. An edition does not, so it can hold still for a visit.
"""

import json
from dataclasses import dataclass

import numpy as np

from navigation.tree.facets import Facets
from navigation.tree.greedy import likeliest
from navigation.tree.pages import Plan
from navigation.tree.plans import build_plan
from navigation.tree.settings import LARDER, TreeSettings
from recommender.arrays import Arrays, Floats, Ints, UnreadableArraysError
from recommender.household.tables import locate, look_up
from recommender.stored import Stored, are_columns


@dataclass(frozen=True, eq=False)
class Baseline(Stored):
    """The population's demand, which the editions of all households share."""

    product_ids: Ints  # (rows,) ascending
    type_ids: Ints  # (rows,)
    shares: Floats  # (rows,)

    def is_coherent(self) -> bool:
        return are_columns(self.product_ids, self.type_ids, self.shares)

    def over(self, product_ids: Ints, type_ids: Ints) -> "Baseline":
        """For a later catalogue. A new product starts as the least wanted."""
        if np.array_equal(product_ids, self.product_ids):
            return Baseline(product_ids, self.type_ids, self.shares)
        shares = np.full(len(product_ids), self.shares.min(initial=1))
        rows, known = locate(product_ids, self.product_ids)
        type_ids = type_ids.copy()
        shares[rows], type_ids[rows] = self.shares[known], self.type_ids[known]
        return Baseline(product_ids, type_ids, shares)


@dataclass(frozen=True, eq=False)
class Taste(Stored):
    """A household's demand: some products exactly, and weights by type on the baseline."""

    product_ids: Ints  # ascending
    shares: Floats
    type_ids: Ints  # ascending
    # One for each of those types, then one for all others.
    weights: Floats

    def is_coherent(self) -> bool:
        return (
            are_columns(self.product_ids, self.shares)
            and are_columns(self.type_ids)
            and self.weights.shape == (len(self.type_ids) + 1,)
        )

    @classmethod
    def of(cls, demand: Floats, baseline: Baseline, settings: TreeSettings) -> "Taste":
        types, sizes = baseline.type_ids, np.maximum(np.bincount(baseline.type_ids), 1)
        # A geometric mean, which the few products that the household buys hardly move.
        typical = np.exp(np.bincount(types, np.log(demand / baseline.shares)) / sizes)
        errors = np.abs(demand - typical[types] * baseline.shares)
        exact = np.sort(likeliest(errors, settings.exact_products))
        others = types.copy()
        others[exact] = len(sizes)  # a bin of their own, which is dropped
        own, shared = (
            np.bincount(others, each, len(sizes) + 1)[:-1] for each in (demand, baseline.shares)
        )
        filled = shared > 0
        usual = np.median(own[filled] / shared[filled]) if filled.any() else 1.0
        weighted = np.sort(likeliest(np.abs(own - usual * shared), settings.weighted_types))
        weights = np.append(own[weighted] / shared[weighted], usual)
        return cls(
            baseline.product_ids[exact], _rounded(demand[exact]), weighted, _rounded(weights)
        )

    def demand(self, baseline: Baseline) -> Floats:
        every_type = np.arange(baseline.type_ids.max(initial=0) + 1)
        weights = look_up(self.type_ids, self.weights[:-1], every_type, self.weights[-1])
        demand = weights[baseline.type_ids] * baseline.shares
        rows, listed = locate(baseline.product_ids, self.product_ids)
        demand[rows] = self.shares[listed]
        return demand


POPULATION = Taste(np.zeros(0, np.int64), np.zeros(0), np.zeros(0, np.int64), np.ones(1))


@dataclass(frozen=True, eq=False)
class Edition:
    taste: Taste
    plan: Plan

    @classmethod
    def shared(cls, facets: Facets, baseline: Baseline) -> "Edition":
        return cls(POPULATION, build_plan(facets, baseline.shares))

    @classmethod
    def build(cls, facets: Facets, baseline: Baseline, demand: Floats) -> "Edition":
        """The worker's rebuild. The baseline and demand are over the rows of `facets`."""
        taste = Taste.of(demand, baseline, LARDER)
        return cls(taste, build_plan(facets, taste.demand(baseline)))

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Edition":
        try:
            plan = json.loads(arrays["plan"].tobytes())
        except (KeyError, ValueError) as error:
            raise UnreadableArraysError("The plan is missing, or is not JSON.") from error
        return cls(Taste.from_arrays(arrays), plan)

    def to_arrays(self) -> Arrays:
        plan = np.frombuffer(json.dumps(self.plan).encode(), np.uint8)
        return {**self.taste.to_arrays(), "plan": plan}


def _rounded(values: Floats) -> Floats:
    """To 12 binary digits, so that they compress."""
    mantissas, exponents = np.frexp(values)
    rounded: Floats = np.ldexp(np.round(mantissas * 2**12) / 2**12, exponents)
    return rounded
