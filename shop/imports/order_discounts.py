"""Shares out an order's discount, as Shopify's export gives it, among its lines."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import starmap

from shop.catalogue.models import Product
from shop.imports.past_orders import Key, PastOrder, line_cost
from shop.imports.reading.numbers import Numbers
from shop.imports.reading.table import Table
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


def _share(amount: int, costs: Sequence[int], own: Sequence[int]) -> list[int]:
    """Each line's own discount first, and the rest by what is left to pay."""
    if not amount:
        return [0] * len(costs)
    own = list(map(min, own, costs))
    if sum(own) >= amount:
        return split(amount, own)
    left = [cost - off for cost, off in zip(costs, own, strict=True)]
    return [off + share for off, share in zip(own, split(amount - sum(own), left), strict=True)]
