"""The greedy attribute-partitioned tree of Price et al. (2006). See docs/methods/navigation.md."""

from navigation.tree.costs import CostModel
from navigation.tree.editions import Baseline, Edition
from navigation.tree.facets import Facets
from navigation.tree.nodes import Branch, Node, Tree
from navigation.tree.pages import Plan
from navigation.tree.paths import (
    MAX_DEPTH,
    Constraint,
    Path,
    UnknownPathError,
    path_to_url,
    url_to_path,
)
from navigation.tree.plans import build_plan, top_branches
from navigation.tree.selection import Crumb, Selection, select
from navigation.tree.settings import LARDER, PAPER, TreeSettings
from navigation.tree.walks import Route, Step, expected_cost, route_to

__all__ = [
    "LARDER",
    "MAX_DEPTH",
    "PAPER",
    "Baseline",
    "Branch",
    "Constraint",
    "CostModel",
    "Crumb",
    "Edition",
    "Facets",
    "Node",
    "Path",
    "Plan",
    "Route",
    "Selection",
    "Step",
    "Tree",
    "TreeSettings",
    "UnknownPathError",
    "build_plan",
    "expected_cost",
    "path_to_url",
    "route_to",
    "select",
    "top_branches",
    "url_to_path",
]
