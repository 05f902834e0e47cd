"""One household's page at a path: a stored decision where it still holds, else the greedy step."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias, TypedDict

import numpy as np

from navigation.tree.greedy import by_demand, greedy_step
from navigation.tree.paths import Constraint
from navigation.tree.selection import Selection, Split
from navigation.tree.settings import TreeSettings
from recommender.arrays import Floats, Ints


class Decision(TypedDict):
    """A page that splits, as JSON. Products are ids and branches are values."""

    attribute: str
    promoted: list[int]
    order: list[str]
    # At the root only: each branch's likeliest product, so that the sidebar needs no demand.
    likeliest: list[int]


# Decisions by `Selection.key`.
Plan: TypeAlias = dict[str, Decision]


@dataclass(frozen=True, eq=False)
class Layout:
    split: Split
    promoted: Ints
    order: Ints  # (b,) branches, first to last
    # The page's weights (n,) as its branches inherit them: 0 for what it promotes.
    weights_below: Floats


@dataclass(frozen=True, eq=False)
class Page:
    selection: Selection
    # Demand (n,), but 0 for products promoted above, which so come last and never rise again.
    weights: Floats
    settings: TreeSettings
    plan: Plan

    @cached_property
    def layout(self) -> Layout | None:
        """None for a listing."""
        decision = self.plan.get(self.selection.key)
        if decision and (split := self.selection.split(decision["attribute"])).is_choice:
            promoted = np.array(self.selection.find(decision["promoted"]), np.int64)
            return self._lay_out(split, promoted[self.weights[promoted] > 0], decision["order"])
        choice = greedy_step(self.selection, self.weights, self.settings)
        return self._lay_out(choice.split, choice.promoted, []) if choice else None

    def child(self, constraint: Constraint) -> "Page":
        """The page one step on, whether or not this page offers that step."""
        selection, kept = self.selection.narrow(constraint)
        # A step that rules nothing out stays on the same page, with the same promotions.
        layout = self.layout if len(kept) < len(self.weights) else None
        weights = layout.weights_below if layout else self.weights
        return Page(selection, weights[kept], self.settings, self.plan)

    def _lay_out(self, split: Split, promoted: Ints, stored_order: list[str]) -> Layout:
        weights = self.weights.copy()
        weights[promoted] = 0
        order = stored_first(split, stored_order, by_demand(split.totals(weights)))
        return Layout(split, promoted, order, weights)


def stored_first(split: Split, values: list[str], order: Ints) -> Ints:
    """The branches with these values, where they still exist, then the others in `order`."""
    stored = np.array([split.branches[v] for v in values if v in split.branches], np.int64)
    others = np.ones(len(order), bool)
    others[stored] = False
    return np.concatenate([stored, order[others[order]]])
