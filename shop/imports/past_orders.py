"""A past order as a file gives it, and how it is stored."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import repeat, starmap
from typing import NamedTuple

from shop.accounts.models import Household
from shop.catalogue.models import Product
from shop.core.current import current_shop
from shop.imports import bulk
from shop.imports.job import COMPARED, Job
from shop.orders.models import Order, OrderLine, Status
from shop.pricing.arithmetic import divide

PURCHASE_FIELDS = ("product_id", "quantity", "price")
AMOUNTS = ("subtotal", "discount", "total")

Purchase = tuple[int, int, int | None]
# Household and order number.
Key = tuple[str, str]


class Stored(NamedTuple):
    pk: int
    day: date
    lines: Sequence[Purchase]
    discount: int


@dataclass(slots=True)
class PastOrder:
    index: int  # of its first row
    day: date
    lines: list[Purchase] = field(default_factory=list)
    # One for each line, or none if the file tells of no discounts.
    discounts: Sequence[int] = ()
    brought_by: int | None = None
    # Of the order that it replaces.
    stored: Stored | None = None

    @property
    def discount(self) -> int:
        return sum(self.discounts)


def line_cost(products: Collection[Product]) -> Callable[[int, int, int | None], int]:
    """What a `Purchase` comes to before any discount."""
    per = {each.pk: each.per for each in products}
    return lambda product, quantity, price: divide(quantity * price, per[product]) if price else 0


def write_orders(
    job: Job,
    orders: Mapping[Key, PastOrder],
    named: Mapping[str, Household],
    products: Collection[Product],
) -> None:
    cost = line_cost(products)
    wording = {each.pk: (each.title, each.size, each.sold_by) for each in products}

    def amounts(order: PastOrder) -> tuple[int, int, int]:
        subtotal = sum(starmap(cost, order.lines))
        return subtotal, order.discount, subtotal - order.discount

    # A replaced order keeps its row, and with it what the household has said about it.
    numbered = {order.stored.pk: order for order in orders.values() if order.stored}
    if numbered:
        OrderLine.objects.filter(order__in=numbered).delete()
        rows = ((pk, order.day, *amounts(order)) for pk, order in numbered.items())
        bulk.update(Order, ["day", *AMOUNTS], rows)
    keys = [key for key, order in orders.items() if not order.stored]
    new = dict(zip(bulk.new_ids(Order, len(keys)), keys, strict=True))
    numbered |= {pk: orders[key] for pk, key in new.items()}
    same = {"status": Status.IMPORTED.value, "currency": current_shop().currency}

    def row(pk: int, household: str, number: str) -> tuple[object, ...]:
        order = numbered[pk]
        own = (pk, named[household].pk, number, order.day, order.brought_by)
        return (*own, *amounts(order), *same.values())

    bulk.insert(
        Order,
        ["id", "household_id", "number", "day", "brought_by_id", *AMOUNTS, *same],
        (row(pk, *key) for pk, key in new.items()),
    )

    def lines() -> Iterator[tuple[object, ...]]:
        for pk, order in job.track(numbered.items(), COMPARED, 1):
            for line, off in zip(order.lines, order.discounts or repeat(0), strict=False):
                subtotal = cost(*line)
                yield pk, *line, *wording[line[0]], subtotal, off, subtotal - off

    columns = ["order_id", *PURCHASE_FIELDS, "name", "size", "sold_by", *AMOUNTS]
    bulk.insert(OrderLine, columns, lines())
