from dataclasses import dataclass
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from navigation.models import HouseholdAisles, StoredTree
from navigation.store import own_tree, shared_tree
from navigation.tree import Path, Tree, expected_cost
from recommender.arrays import Floats
from recommender.knowledge import current_knowledge
from shop.catalogue.snapshot import Catalogue
from shop.core.admin import ReadOnlyAdmin, admin_page

# How many options of a node are drawn, from the top down.
OPTIONS_DRAWN = (8, 5, 4)


@dataclass(frozen=True)
class Twig:
    label: str
    # Of the household's demand, in percent.
    share: float
    is_product: bool = False
    below: "Drawing | None" = None


@dataclass(frozen=True)
class Drawing:
    twigs: list[Twig]
    left_out: int


def draw(
    tree: Tree, catalogue: Catalogue, shares: Floats, path: Path = (), depth: int = 0
) -> Drawing:
    """A node's first options, in the order in which a shopper meets them."""
    node, most = tree.node(path), OPTIONS_DRAWN[depth]
    rows = node.promoted if node.branches else node.listing.tolist()
    twigs = [
        Twig(catalogue.listings[row].name, shares[row], is_product=True) for row in rows[:most]
    ]
    for branch in node.branches[:most]:
        is_last = depth + 1 == len(OPTIONS_DRAWN)
        below = None if is_last else draw(tree, catalogue, shares, branch.path, depth + 1)
        share = shares[tree.page(branch.path).selection.rows].sum()
        twigs.append(Twig(branch.label, share, below=below))
    return Drawing(twigs, len(rows) + len(node.branches) - len(twigs))


@admin.register(HouseholdAisles)
class HouseholdAislesAdmin(ReadOnlyAdmin):
    list_display = ["reference"]
    search_fields = ["reference", "members__email"]
    ordering = ["reference"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[HouseholdAisles]:
        return HouseholdAisles.objects.filter(pk__in=StoredTree.objects.values("fit"))

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        knowledge, household = current_knowledge(), self.get_object(request, object_id)
        own = household and own_tree(knowledge, household.pk)
        if not own or not own.facets.on_sale.any():
            raise Http404
        demand = own.demand * own.facets.on_sale
        trees = {_("Its own"): own.tree(), _("Shared"): shared_tree(knowledge).tree()}
        # A cost walks most of a tree, which takes seconds in a large shop.
        with_costs = "costs" in request.GET
        sides = [
            {
                "title": title,
                "cost": expected_cost(tree, demand) if with_costs else None,
                "drawing": draw(tree, knowledge.catalogue, 100 * demand / demand.sum()),
            }
            for title, tree in trees.items()
        ]
        costs = own.tree().settings.costs
        context = {
            "title": _("Aisles of %s") % household,
            "opts": self.opts,
            "original": household,
            "sides": sides,
            "with_costs": with_costs,
            "costs": costs,
            "bound": costs.bound(demand),
        }
        return admin_page(request, "navigation/compare.html", context)
