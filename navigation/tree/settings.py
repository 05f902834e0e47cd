"""The tree's constants, for the shop and for the method as published."""

from dataclasses import dataclass, field
from typing import Literal

from navigation.tree.costs import CostModel


@dataclass(frozen=True)
class TreeSettings:
    costs: CostModel = field(default_factory=CostModel)
    max_promoted: int = 12
    # Where fewer are worth promoting, the next likeliest follow the branches, in nobody's way.
    products_on_a_split: int = 8
    # How the greedy step prices a branch that it has not expanded yet.
    child_cost: Literal["entropy", "flat"] = "entropy"
    # Whether pages keep to the rules in coherence.py, and put "Everything else" last.
    coherent: bool = True
    # Longer lists of categories or types may be grouped under everyday headings,
    branches_without_headings: int = 24
    # if the largest heading, and "Everything else", hold at most these shares of the products.
    max_heading: float = 0.6
    max_unplaced: float = 0.25
    # An attribute that more than the first share of products lack waits for the others. Past the
    # second, it is not offered.
    max_remainders: tuple[float, ...] = (0.5, 0.8)
    # A plan stops at whichever limit it meets first: nodes examined, or bytes of JSON.
    plan_nodes: int = 24
    plan_bytes: int = 10_000
    # What is stored of a household's demand.
    exact_products: int = 400
    weighted_types: int = 400


LARDER = TreeSettings()
PAPER = TreeSettings(child_cost="flat", coherent=False)
