"""The day's work: its orders, and their goods in the order of the aisles."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Generic, NamedTuple, TypeVar

from django.db.models import Count, Min, OuterRef, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from shop.catalogue.display import quantity_label
from shop.catalogue.models import Product
from shop.catalogue.snapshot import current_catalogue
from shop.core.current import current_shop
from shop.orders.models import OPEN, Order, OrderLine, Status, Supply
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


def combined_list(day: date) -> list[Entry[Unpicked]]:
    """All that is still to be picked for the day."""
    orders = {order.pk: order for order in _booked_for(day).filter(status__in=OPEN)}
    ids = list(orders)
    supplies = Supply.objects.filter(order__pk__any=ids).order_by()
    picked = set(supplies.values_list("order", "line__product"))
    lines = OrderLine.objects.filter(order__pk__any=ids).order_by()
    sums = lines.values_list("order", "product").annotate(Min("sold_by"), Sum("quantity"))
    unpicked = defaultdict(list)
    for order_id, product_id, sold_by, quantity in sums:
        if (order_id, product_id) not in picked:
            unpicked[order_id].append(Unpicked(product_id, sold_by, quantity))
    return _by_aisle((order, item) for pk, order in orders.items() for item in unpicked[pk])


def _booked_for(day: date) -> QuerySet[Order]:
    orders = Order.objects.filter(slot__starts_at__range=current_shop().days(day, day))
    by_slot = ("slot__starts_at", "slot__ends_at", "slot__method", "postcode", "pk")
    return orders.exclude(status=Status.CANCELLED).order_by(*by_slot)


def _by_aisle(wanted: Iterable[tuple[Order, Wanted]]) -> list[Entry[Wanted]]:
    by_product = defaultdict(list)
    for order, item in wanted:
        by_product[item.product_id].append((order, item))
    products = Product.objects.filter(pk__any=list(by_product)).select_related("brand")
    catalogue = current_catalogue()

    def shelf(product: Product) -> Sequence[str]:
        return catalogue.shelf(product.category_id).names or (_("Other"),)

    return [
        Entry(product, " > ".join(shelf(product)[:AISLE_DEPTH]), by_product[product.pk])
        for product in sorted(products, key=lambda each: (shelf(each), each.title))
    ]


def _count(lines: QuerySet[OrderLine]) -> Coalesce:
    own = lines.filter(order=OuterRef("pk")).order_by().values("order")
    return Coalesce(own.annotate(count=Count("product", distinct=True)).values("count"), 0)
