"""The greedy attribute-partitioned tree of Price et al. (2006). See docs/methods/navigation.md."""

from navigation.tree.costs import CostModel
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
from navigation.tree.selection import Crumb
from navigation.tree.settings import LARDER, PAPER, TreeSettings
from navigation.tree.walks import Route, expected_cost, route_to

__all__ = [
    "LARDER",
    "MAX_DEPTH",
    "PAPER",
    "Branch",
    "Constraint",
    "CostModel",
    "Crumb",
    "Facets",
    "Node",
    "Path",
    "Plan",
    "Route",
    "Tree",
    "TreeSettings",
    "UnknownPathError",
    "build_plan",
    "expected_cost",
    "path_to_url",
    "route_to",
    "top_branches",
    "url_to_path",
]
