"""The tree's constants, for the shop and for the method as published."""

from dataclasses import dataclass, field
from typing import Literal

from navigation.tree.costs import CostModel


@dataclass(frozen=True)
class TreeSettings:
    costs: CostModel = field(default_factory=CostModel)
    max_promoted: int = 12
    # How the greedy step prices a branch that it has not expanded yet.
    child_cost: Literal["entropy", "flat"] = "entropy"
    # Nobody looks for milk under "500 ml": other attributes wait until categories cannot split.
    categories_first: bool = True
    # A plan stops at whichever limit it meets first: nodes examined, or bytes of JSON.
    plan_nodes: int = 32
    plan_bytes: int = 20_000


LARDER = TreeSettings()
PAPER = TreeSettings(child_cost="flat", categories_first=False)
