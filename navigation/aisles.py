"""A shopper's tree as it is shown: the visit's edition, against today's catalogue and cart."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.paginator import Page, Paginator
from django.http import Http404, HttpRequest
from django.utils.functional import cached_property

from navigation.refining import Refinement
from navigation.tree import (
    LARDER,
    Branch,
    Crumb,
    Node,
    Route,
    Selection,
    UnknownPathError,
    route_to,
    select,
    top_branches,
    url_to_path,
)
from navigation.tree.attributes import KINDS
from navigation.tree.filters import Filter, filters_of
from navigation.tree.paths import CATEGORY, REMAINDER
from navigation.visits import COOKIE, tree_of_visit
from recommender.advisor import Advisor
from recommender.arrays import Floats
from shop.cart.visit import Visit
from shop.catalogue.models import Product
from shop.catalogue.snapshot import Shelf
from shop.storefront.tiles import Tile

UNREFINED = Refinement()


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
    suggested: list[Tile]
    products: list[Tile]
    page: "Page[int]"
    filters: list[Filter]

    @property
    def is_split_by_kind(self) -> bool:
        return any(branch.path[-1].attribute in KINDS for branch in self.node.branches[:1])


class Aisles:
    def __init__(self, visit: Visit, token: str = "") -> None:
        self.visit, self.advisor = visit, visit.part(Advisor)
        self.catalogue = self.advisor.catalogue
        self.served, self.token = tree_of_visit(self.advisor, token)

    @classmethod
    def of(cls, request: HttpRequest) -> "Aisles":
        """The same ones each time for a page, where `token_middleware` finds them."""
        if COOKIE not in vars(request):
            vars(request)[COOKIE] = cls(Visit.of(request), request.COOKIES.get(COOKIE, ""))
        aisles: Aisles = vars(request)[COOKIE]
        return aisles

    def top_doors(self) -> list[Door]:
        return self._doors(top_branches(self.served.facets, self.served.edition.plan))

    def open(
        self,
        url: str,
        page_number: str | int | None,
        refinement: Refinement = UNREFINED,
        *,
        az: bool = False,
    ) -> Aisle:
        try:
            selection, node = self.node(url, refinement, az=az)
        except UnknownPathError as error:
            raise Http404(str(error)) from error
        # A page is 24 options. A-Z pages show all their branches, above a page of products.
        lead, lists = node.promoted_places, az or not node.branches
        options = range(len(node.listing) if lists else lead + len(node.branches))
        page = Paginator(options, LARDER.costs.page_size).get_page(page_number)
        start, stop = max(page.start_index() - 1, 0), page.end_index()
        branches = node.branches if lists else node.branches[max(start - lead, 0) : stop - lead]
        promoted = () if page.has_previous() else node.promoted
        suggested = () if page.has_next() else node.suggested
        listed = node.listing[start:stop].tolist()
        loaded = self.advisor.tiles([*promoted, *suggested, *listed])
        tiles = {self.catalogue.rows[tile.product.pk]: tile for tile in loaded}
        welcome = {row for row, tile in tiles.items() if self.visit.may_suggest(tile.product)}
        return Aisle(
            node=node,
            promoted=[tiles[row] for row in promoted if row in welcome],
            doors=self._doors(branches),
            suggested=[tiles[row] for row in suggested if row in welcome],
            products=[tiles[row] for row in listed if row in tiles],
            page=page,
            filters=filters_of(selection, refinement.filter),
        )

    def node(self, url: str, refinement: Refinement, *, az: bool) -> tuple[Selection, Node]:
        path = url_to_path(url)
        if refinement:
            selection = select(self.served.facets, path)
            rows = refinement.rows(selection, self.served.demand, self.visit.till)
            return selection, Node(selection.breadcrumbs, len(rows), rows)
        if az:
            return select(self.served.facets, path), self.served.tree().node_az(path)
        tree = self.served.tree(self._lift)
        return tree.page(path).selection, tree.node(path)

    def route(self, product: Product) -> tuple[Route, tuple[Crumb, ...]]:
        """The way to a product on sale, and the breadcrumbs of the node that shows it."""
        rows = self.served.facets.rows_of([product.pk])
        if not len(rows):
            raise Http404("This product is not in the aisles yet.")
        row = rows.item()
        lift = self._lift.copy()
        lift[row] *= self.visit.may_suggest(product)
        tree = self.served.tree(lift)
        route = route_to(tree, row)
        return route, tree.page(route.path).selection.breadcrumbs

    @cached_property
    def _lift(self) -> Floats:
        """Stock is known only once a tile is loaded, and is checked then."""
        lift = self.advisor.occasion.odds * self.advisor.welcome
        lift[self.advisor.cart_rows] = 0
        return lift

    def _doors(self, branches: Sequence[Branch]) -> list[Door]:
        doors = []
        for branch in branches:
            shelf = self.catalogue.shelf(self.catalogue.listings[branch.likeliest_row].category_id)
            emoji = _emoji(branch, shelf) or Shelf().emoji
            doors.append(Door(branch.label, branch.url, branch.size, emoji, shelf.tint))
        return doors


def _emoji(branch: Branch, shelf: Shelf) -> str:
    """The grocer's for a category; else what the label suggests, or the likeliest product's."""
    last = branch.path[-1]
    if last.attribute != CATEGORY or last.value == REMAINDER:
        return branch.emoji or shelf.emoji
    own = shelf.emojis[sum(step.attribute == CATEGORY for step in branch.path) - 1]
    return branch.emoji if own == Shelf().emoji else own
