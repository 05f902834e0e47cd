"""One household's page at a path: a stored decision where it still holds, else the greedy step."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias, TypedDict

import numpy as np

from navigation.tree.coherence import offered_split, offered_splits
from navigation.tree.greedy import by_demand, greedy_step, likeliest, promote_again
from navigation.tree.paths import Constraint
from navigation.tree.selection import Selection
from navigation.tree.settings import TreeSettings
from navigation.tree.splits import Split
from recommender.arrays import Floats, Ints


class Decision(TypedDict):
    """A page that splits, as JSON. Products are ids and branches are values."""

    attribute: str
    promoted: list[int]
    order: list[str]


# Decisions by `Selection.key`.
Plan: TypeAlias = dict[str, Decision]


@dataclass(frozen=True, eq=False)
class Layout:
    """What holds for a whole visit."""

    split: Split
    promoted: Ints
    stored_order: list[str]
    catch_alls_last: bool
    # The page's weights (n,) as its branches inherit them: 0 for what it promotes.
    weights_below: Floats

    @cached_property
    def mass(self) -> Floats:
        """The weight of each branch (b,)."""
        return self.split.totals(self.weights_below)

    @cached_property
    def order(self) -> Ints:
        """The branches (b,), first to last."""
        order = self.split.ordered(self.mass, catch_alls_last=self.catch_alls_last)
        return stored_first(self.split, self.stored_order, order)

    @cached_property
    def first_places(self) -> Ints:
        return self.split.first_places(self.order)


@dataclass(frozen=True, eq=False)
class Page:
    selection: Selection
    # Demand (n,), but 0 for products promoted above, which so come last and never rise again.
    weights: Floats
    # What this request's cart does to each row's demand. It decides only what is promoted.
    lift: Floats | None
    settings: TreeSettings
    plan: Plan

    @cached_property
    def layout(self) -> Layout | None:
        """None for a listing."""
        selection = self.selection
        decision = self.plan.get(selection.key)
        if decision and (split := offered_split(selection, decision["attribute"], self.settings)):
            promoted = selection.find(selection.facets.rows_of(decision["promoted"]))
            return self._lay_out(split, promoted[self.weights[promoted] > 0], decision["order"])
        choice = greedy_step(offered_splits(selection, self.settings), self.weights, self.settings)
        return self._lay_out(choice.split, choice.promoted, []) if choice else None

    @cached_property
    def promoted(self) -> Ints:
        if self.layout is None:
            return np.zeros(0, np.int64)
        if self.lift is None:
            return self.layout.promoted
        return promote_again(self.layout.split, self.layout.promoted, self._wanted, self.settings)

    @property
    def suggested(self) -> Ints:
        """The likeliest products that are not promoted."""
        most = self.settings.products_on_a_split
        top = likeliest(self._wanted, most)
        return top[np.isin(top, self.promoted, invert=True)][: max(most - len(self.promoted), 0)]

    @cached_property
    def listing(self) -> Ints:
        return by_demand(self.weights)

    def child(self, constraint: Constraint) -> "Page":
        """The page one step on, whether or not this page offers that step."""
        selection, kept = self.selection.narrow(constraint)
        # A step that rules nothing out stays on the same page, with the same promotions.
        layout = self.layout if len(kept) < len(self.weights) else None
        weights = layout.weights_below if layout else self.weights
        return Page(selection, weights[kept], self.lift, self.settings, self.plan)

    @cached_property
    def _wanted(self) -> Floats:
        return self.weights if self.lift is None else self.weights * self.lift[self.selection.rows]

    def _lay_out(self, split: Split, promoted: Ints, stored_order: list[str]) -> Layout:
        weights = self.weights.copy()
        weights[promoted] = 0
        return Layout(split, promoted, stored_order, self.settings.coherent, weights)


def stored_first(split: Split, values: list[str], order: Ints) -> Ints:
    """The branches with these values, where they still exist, then the others in `order`."""
    stored = np.array([split.by_value[v] for v in values if v in split.by_value], np.int64)
    others = np.ones(len(order), bool)
    others[stored] = False
    return np.concatenate([stored, order[others[order]]])
