"""What the worker stores for a household, and the sidebar that is served from it alone."""

import heapq
import json

from navigation.tree.coherence import offered_split, plain_split
from navigation.tree.facets import Facets
from navigation.tree.nodes import Branch, Tree, branches_of
from navigation.tree.pages import Decision, Layout, Plan, stored_first
from navigation.tree.paths import Path
from navigation.tree.selection import Selection, whole_shop
from navigation.tree.settings import LARDER, TreeSettings
from recommender.arrays import Floats

# A decision stores, and the sidebar shows, this many branches. A node orders the rest by demand.
MAX_STORED_BRANCHES = 24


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
        entry = {page.selection.key: _decision(page.selection, layout)}
        room -= len(json.dumps(entry))
        if room < 0:
            break
        plan |= entry
        for branch in layout.order[: settings.plan_nodes].tolist():
            heapq.heappush(frontier, (-float(layout.mass[branch]), layout.split.path(branch)))
    return plan


def top_branches(facets: Facets, plan: Plan) -> tuple[Branch, ...]:
    """The root's branches for the sidebar, against today's catalogue and without any demand.

    Branches that the plan does not know follow A-Z. Where the plan has no split for the root,
    they are those of the A-Z page. Each shows its first product.
    """
    root = whole_shop(facets)
    decision = plan.get(root.key)
    if decision and (planned := offered_split(root, decision["attribute"], LARDER)):
        split, order = planned, stored_first(planned, decision["order"], planned.alphabetical)
    elif plain := plain_split(root, LARDER):
        split, order = plain, plain.alphabetical
    else:
        return ()
    return branches_of(split, order[:MAX_STORED_BRANCHES], root.rows[split.first_members])


def _decision(selection: Selection, layout: Layout) -> Decision:
    split = layout.split
    return Decision(
        attribute=split.attribute,
        promoted=selection.facets.ids[selection.rows[layout.promoted]].tolist(),
        order=[split.facets[b].value for b in layout.order[:MAX_STORED_BRANCHES].tolist()],
    )
