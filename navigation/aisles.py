"""A shopper's tree: built by the worker, and served against today's catalogue."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from django.core.paginator import Page, Paginator
from django.dispatch import receiver
from django.http import Http404

from navigation.models import StoredTree
from navigation.tree import (
    LARDER,
    Branch,
    Facets,
    Node,
    Plan,
    Tree,
    UnknownPathError,
    build_plan,
    top_branches,
    url_to_path,
)
from navigation.tree.paths import CATEGORY, REMAINDER
from recommender.advisor import Advisor
from recommender.arrays import Floats
from recommender.fitting import household_refitted
from recommender.knowledge import Knowledge, current_knowledge
from shop.cart.visit import Visit
from shop.catalogue.snapshot import Catalogue, Shelf
from shop.core.signals import process_started
from shop.storefront.tiles import Tile


@dataclass(frozen=True, slots=True)
class Door:
    """A branch, as it is shown."""

    label: str
    path: str
    size: int
    emoji: str
    tint: int


@dataclass(frozen=True)
class Aisle:
    """One page of a node."""

    node: Node
    promoted: list[Tile]
    doors: list[Door]
    products: list[Tile]
    page: "Page[int]"

    @property
    def is_split_by_category(self) -> bool:
        return any(branch.path[-1].attribute == CATEGORY for branch in self.node.branches)


class Aisles:
    def __init__(self, visit: Visit) -> None:
        self.advisor = visit.part(Advisor)
        self.catalogue = self.advisor.catalogue
        self.facets = self.catalogue.index(Facets)

    @cached_property
    def plan(self) -> Plan:
        """The household's own, or the population's."""
        stored = self.advisor.stored
        own = (
            stored
            and StoredTree.objects.filter(pk=stored.pk).values_list("plan", flat=True).first()
        )
        return own or _population_plan(self.advisor.knowledge)

    def top_doors(self) -> list[Door]:
        return self._doors(top_branches(self.facets, self.plan))

    def open(self, url: str, page_number: str | int | None, *, az: bool = False) -> Aisle:
        tree = Tree(self.facets, self.advisor.demand, plan=self.plan)
        try:
            node = (tree.node_az if az else tree.node)(url_to_path(url))
        except UnknownPathError as error:
            raise Http404(str(error)) from error
        page = Paginator(node.listing, LARDER.costs.page_size).get_page(page_number)
        tiles = self.advisor.tiles([*node.promoted, *page.object_list])
        promoted_ids = set(self.catalogue.ids[list(node.promoted)].tolist())
        return Aisle(
            node=node,
            promoted=[tile for tile in tiles if tile.product.pk in promoted_ids],
            doors=self._doors(node.branches),
            products=[tile for tile in tiles if tile.product.pk not in promoted_ids],
            page=page,
        )

    def _doors(self, branches: Sequence[Branch]) -> list[Door]:
        doors = []
        for branch in branches:
            shelf = self.catalogue.shelf(self.catalogue.listings[branch.likeliest_row].category_id)
            emoji = _emoji(branch, shelf)
            doors.append(Door(branch.label, branch.url, branch.size, emoji, shelf.tint))
        return doors


def _emoji(branch: Branch, shelf: Shelf) -> str:
    """A category's own, or else that of the branch's likeliest product."""
    last = branch.path[-1]
    if last.attribute != CATEGORY or last.value == REMAINDER:
        return shelf.emoji
    return shelf.emojis[sum(step.attribute == CATEGORY for step in branch.path) - 1]


@lru_cache(maxsize=1)
def _population_plan(knowledge: Knowledge) -> Plan:
    return build_plan(knowledge.catalogue.index(Facets), knowledge.population_demand)


@receiver(household_refitted)
def rebuild_tree(household_id: int, catalogue: Catalogue, demand: Floats, **kwargs: Any) -> None:
    StoredTree(fit_id=household_id, plan=build_plan(catalogue.index(Facets), demand)).save()


@receiver(process_started)
def build_facets(**kwargs: Any) -> None:
    _population_plan(current_knowledge())
