"""The day's work: its orders, and their goods in the order of the aisles."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Generic, NamedTuple, TypeVar

from django.db.models import Count, Min, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from shop.catalogue.display import quantity_label
from shop.catalogue.models import Product
from shop.catalogue.snapshot import Catalogue, current_catalogue
from shop.core.current import current_shop
from shop.delivery.models import Slot
from shop.fulfilment.parts import Part
from shop.orders.models import OPEN, Order, OrderLine, Status
from shop.orders.supplies import Item, items_of
from shop.payments.bills import with_due

# Department and aisle head a part of the list; deeper categories only sort it.
AISLE_DEPTH = 2


def orders_on(day: date) -> QuerySet[Order]:
    """By slot and then postcode, each with what is `due` and how far its picking has got."""
    counted = _booked_for(day).annotate(
        product_count=_count(OrderLine.objects.all()),
        picked_count=_count(OrderLine.objects.filter(supplies__is_substitute=False)),
    )
    return with_due(counted).select_related("slot", "household")


def slots_on(day: date) -> list[Part]:
    """The parts of `orders_on`."""
    slots = Slot.objects.filter(orders__in=_booked_for(day)).annotate(
        size=Count("orders"), still_open=Count("orders", filter=Q(orders__status__in=OPEN))
    )
    return [
        Part(str(slot.pk), str(slot), slot.size, Q(slot=slot), is_done=not slot.still_open)
        for slot in slots.order_by("starts_at", "ends_at", "method")
    ]


class Unpicked(NamedTuple):
    """As much of an `Item` as a day's list needs, which has tens of thousands."""

    product_id: int
    sold_by: str
    ordered: int

    @property
    def ordered_label(self) -> str:
        return quantity_label(self.ordered, self.sold_by)


Wanted = TypeVar("Wanted", Item, Unpicked)


@dataclass(frozen=True)
class Entry(Generic[Wanted]):
    """A product on a pick list, with the orders that it is for."""

    product: Product
    aisle: str
    wanted: list[tuple[Order, Wanted]]

    @property
    def quantity(self) -> int:
        return sum(item.ordered for _order, item in self.wanted)

    @property
    def quantity_label(self) -> str:
        return quantity_label(self.quantity, self.product.sold_by)


def pick_list(order: Order) -> list[Entry[Item]]:
    return _by_aisle((order, item) for item in items_of(order).values())


def combined_list(day: date, *conditions: Q) -> list[Entry[Unpicked]]:
    """All that is still to be picked for the day."""
    lines = _unpicked(day).filter(*conditions)
    sums = lines.values_list("order", "product").annotate(Min("sold_by"), Sum("quantity"))
    unpicked = defaultdict(list)
    for order_id, product_id, sold_by, quantity in sums:
        unpicked[order_id].append(Unpicked(product_id, sold_by, quantity))
    orders = _booked_for(day).filter(pk__any=list(unpicked)).only("number", "cutoff_at")
    return _by_aisle((order, item) for order in orders for item in unpicked[order.pk])


def aisles_on(day: date) -> list[Part]:
    """The parts of `combined_list`."""
    catalogue = current_catalogue()
    aisles = defaultdict(list)
    for pk in _unpicked(day).values_list("product", flat=True).distinct():
        category_id = catalogue.listings[catalogue.rows[pk]].category_id
        aisles[_shelf(catalogue, category_id)[:AISLE_DEPTH]].append(pk)
    return [
        Part(_aisle(names), _aisle(names), len(ids), Q(product__pk__any=ids))
        for names, ids in sorted(aisles.items())
    ]


def _unpicked(day: date) -> QuerySet[OrderLine]:
    orders = _booked_for(day).filter(status__in=OPEN)
    return OrderLine.objects.filter(order__in=orders, supplies=None).order_by()


def _booked_for(day: date) -> QuerySet[Order]:
    orders = Order.objects.filter(slot__starts_at__range=current_shop().days(day, day))
    by_slot = ("slot__starts_at", "slot__ends_at", "slot__method", "postcode", "pk")
    return orders.exclude(status=Status.CANCELLED).order_by(*by_slot)


def _by_aisle(wanted: Iterable[tuple[Order, Wanted]]) -> list[Entry[Wanted]]:
    by_product = defaultdict(list)
    for order, item in wanted:
        by_product[item.product_id].append((order, item))
    products = Product.objects.filter(pk__any=list(by_product)).select_related("brand")
    listed = products.only("sku", "barcode", "name", "brand", "size", "sold_by", "category")
    catalogue = current_catalogue()
    shelves = {product: _shelf(catalogue, product.category_id) for product in listed}
    return [
        Entry(product, _aisle(shelves[product]), by_product[product.pk])
        for product in sorted(shelves, key=lambda each: (shelves[each], each.title))
    ]


def _shelf(catalogue: Catalogue, category_id: int | None) -> tuple[str, ...]:
    return catalogue.shelf(category_id).names or (_("Other"),)


def _aisle(shelf: Sequence[str]) -> str:
    return " > ".join(shelf[:AISLE_DEPTH])


def _count(lines: QuerySet[OrderLine]) -> Coalesce:
    own = lines.filter(order=OuterRef("pk")).order_by().values("order")
    return Coalesce(own.annotate(count=Count("product", distinct=True)).values("count"), 0)
