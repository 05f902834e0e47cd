"""Shares out an order's discount, as Shopify's export gives it, among its lines."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import starmap

from shop.catalogue.models import Product
from shop.imports.past_orders import Key, PastOrder, line_cost
from shop.imports.reading.numbers import Numbers
from shop.imports.reading.table import Table
from shop.orders.models import OrderLine
from shop.pricing.arithmetic import split


def read_discounts(
    table: Table,
    numbers: Numbers,
    keys: Iterable[Key],
    orders: Mapping[Key, PastOrder],
    products: Collection[Product],
) -> None:
    """`keys` has each row's order."""
    if "order_discount" not in table.cells:
        return
    in_all, subtotals, of_lines = (
        table.optional(name, numbers.money)
        for name in ("order_discount", "subtotal", "line_discount")
    )
    own: defaultdict[Key, list[int]] = defaultdict(list)
    for key, discount in zip(keys, of_lines, strict=True):
        own[key].append(discount or 0)
    cost = line_cost(products)
    for key, order in orders.items():
        costs = list(starmap(cost, order.lines))
        discount = max(in_all[order.index] or 0, sum(own[key]))
        # What the subtotal does not show came off the shipping.
        off_goods = min(discount, max(0, sum(costs) - (subtotals[order.index] or 0)))
        order.discounts = _share(off_goods, costs, own[key])


def keep_discounts(orders: Iterable[PastOrder], products: Collection[Product]) -> None:
    """A file that tells of none erases none: each product keeps its own, up to what it costs."""
    silent = {
        order.stored.pk: order
        for order in orders
        if order.stored and order.stored.discount and not order.discounts
    }
    left: Counter[tuple[int, int]] = Counter()
    stored = OrderLine.objects.filter(order__in=silent).order_by()
    for pk, product, discount in stored.values_list("order", "product", "discount"):
        left[pk, product] += discount
    cost = line_cost(products)
    for pk, order in silent.items():
        kept = []
        for product, quantity, price in order.lines:
            kept.append(min(left[pk, product], cost(product, quantity, price)))
            left[pk, product] -= kept[-1]
        order.discounts = kept


def _share(amount: int, costs: Sequence[int], own: Sequence[int]) -> list[int]:
    """Each line's own discount first, and the rest by what is left to pay."""
    if not amount:
        return [0] * len(costs)
    own = list(map(min, own, costs))
    if sum(own) >= amount:
        return split(amount, own)
    left = [cost - off for cost, off in zip(costs, own, strict=True)]
    return [off + share for off, share in zip(own, split(amount - sum(own), left), strict=True)]
