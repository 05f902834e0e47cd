"""What the worker stores for a household, and the sidebar that is served from it alone."""

import heapq
import json
from functools import lru_cache

import numpy as np

from navigation.tree.facets import Facets
from navigation.tree.nodes import Branch, Tree, branches_of
from navigation.tree.pages import Decision, Layout, Plan, stored_first
from navigation.tree.paths import CATEGORY, Path
from navigation.tree.selection import Selection, Split, whole_shop
from navigation.tree.settings import LARDER, TreeSettings
from recommender.arrays import Floats, Ints

# A decision stores, and the sidebar shows, this many branches. A node orders the rest by demand.
MAX_STORED_BRANCHES = 48


def build_plan(facets: Facets, demand: Floats, settings: TreeSettings = LARDER) -> Plan:
    """The decisions of the nodes that the household is likeliest to open. Listings need none."""
    tree = Tree(facets, demand, settings)
    plan: Plan = {}
    room = settings.plan_bytes
    frontier: list[tuple[float, Path]] = [(0.0, ())]
    for _ in range(settings.plan_nodes):
        if not frontier:
            break
        page = tree.page(heapq.heappop(frontier)[1])
        if (layout := page.layout) is None:
            continue
        entry = {page.selection.key: _decision(page.selection, layout, demand)}
        room -= len(json.dumps(entry))
        if room < 0:
            break
        plan |= entry
        mass = layout.split.totals(layout.weights_below)
        for branch in layout.order[: settings.plan_nodes].tolist():
            heapq.heappush(frontier, (-float(mass[branch]), layout.split.path(branch)))
    return plan


def top_branches(facets: Facets, plan: Plan | None = None) -> tuple[Branch, ...]:
    """The root's branches for the sidebar, against today's catalogue and without any demand.

    Branches that the plan does not know follow A-Z and show their first product. Where the plan
    has no split for the root, they are the categories.
    """
    root = whole_shop(facets)
    decision = (plan or {}).get(root.key)
    if decision is None or not _top_split(facets, decision["attribute"])[0].is_choice:
        decision = Decision(attribute=CATEGORY, promoted=[], order=[], likeliest=[])
    split, first_rows = _top_split(facets, decision["attribute"])
    if not split.is_choice:
        return ()
    likeliest = np.array(root.find(decision["likeliest"]), np.int64)
    rows = first_rows.copy()
    rows[split.branch_of[likeliest]] = root.rows[likeliest]
    order = stored_first(split, decision["order"], split.alphabetical)
    return branches_of(split, order[:MAX_STORED_BRANCHES], rows)


def _decision(selection: Selection, layout: Layout, demand: Floats) -> Decision:
    ids, split = selection.facets.ids, layout.split
    order = layout.order[:MAX_STORED_BRANCHES]
    likeliest = order[:0] if selection.path else split.heaviest(demand[selection.rows])[order]
    return Decision(
        attribute=split.attribute,
        promoted=ids[selection.rows[layout.promoted]].tolist(),
        order=[split.facets[branch].value for branch in order.tolist()],
        likeliest=ids[selection.rows[likeliest]].tolist(),
    )


@lru_cache(maxsize=4)
def _top_split(facets: Facets, attribute: str) -> tuple[Split, Ints]:
    """The whole shop split by an attribute, and each branch's first row."""
    root = whole_shop(facets)
    split = root.split(attribute)
    return split, root.rows[np.unique(split.branch_of, return_index=True)[1]]
