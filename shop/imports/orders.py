"""Past orders: evidence of what households buy. They touch no stock and send no mail."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from shop.accounts.evidence import HISTORY, record_evidence
from shop.accounts.models import Household
from shop.catalogue.models import Product
from shop.core.current import current_shop
from shop.core.locks import lock
from shop.core.models import Revision
from shop.imports import bulk
from shop.imports.job import Job
from shop.imports.reading import cells
from shop.imports.reading.reader import Layout
from shop.imports.reading.table import Table
from shop.orders.models import Order, OrderLine, Status
from shop.orders.numbers import skip_numbers
from shop.orders.received import received
from shop.pricing.arithmetic import divide

LAYOUT = Layout(required=["household", "order", "date", "sku", "quantity"], optional=["price"])
MAX_QUANTITY = 1_000_000
PURCHASE_FIELDS = ("product_id", "quantity", "price")

Purchase = tuple[int, int, int | None]
# Household and order number.
Key = tuple[str, str]


@dataclass(slots=True)
class PastOrder:
    index: int  # of its first row
    day: date
    lines: list[Purchase] = field(default_factory=list)


def import_orders(job: Job) -> None:
    """An order is known by its household and number. A file's version replaces the stored one."""
    table = job.read(LAYOUT)
    products = Product.objects.select_related("brand").in_bulk(
        table.distinct("sku"), field_name="sku"
    )
    orders = _read(job, table, products)
    today = current_shop().day_of(job.now)
    if ahead := sum(order.day > today for order in orders.values()):
        job.report.notes.append(
            f"Orders dated in the future, not learned from until then: {ahead:,}."
        )

    Revision.objects.advance(HISTORY)
    _refuse_twins(table, orders)
    households = _households({household for household, _ in orders})
    replaced = _drop_unchanged(job, table, orders, households)
    job.report.changed = len(replaced)
    job.report.added = len(orders) - len(replaced)
    if orders:
        record_evidence({households[household] for household, _ in orders})
        Order.objects.filter(pk__in=replaced).delete()
        _write(orders, households, products.values())
        # No rollback undoes it.
        if not job.dry_run:
            skip_numbers(number for _, number in orders)


def _read(job: Job, table: Table, products: Mapping[str, Product]) -> dict[Key, PastOrder]:
    def product_id(sku: str) -> int:
        if sku not in products:
            raise ValueError(f"there is no product {sku[:64]!r}; import the products first")
        return products[sku].pk

    numbers = job.numbers(table, "quantity", "price")
    rows = zip(
        table.required("household", cells.identifier(100)),
        table.required("order", cells.identifier(100)),
        table.required("date", job.dates(table, "date").day),
        table.required("sku", product_id),
        table.required("quantity", numbers.whole(1, MAX_QUANTITY)),
        table.optional("price", numbers.money),
        strict=True,
    )
    table.problems.check()
    orders: dict[Key, PastOrder] = {}
    for index, (household, number, day, product, quantity, price) in enumerate(rows):
        order = orders.get((household, number))
        if order is None:
            order = orders[household, number] = PastOrder(index, day)
        elif order.day != day:
            cause = f"row {table.row_numbers[order.index]} dates this order {order.day}"
            table.refuse(index, "date", cause)
        order.lines.append((product, quantity, price))
    table.problems.check()
    return orders


def _refuse_twins(table: Table, orders: Mapping[Key, PastOrder]) -> None:
    """A household or number that a spreadsheet has reformatted would add its order again."""
    stored = Order.objects.filter(day__in={order.day for order in orders.values()}).order_by()
    rows = stored.values_list("household__reference", "number", "day")
    days = {(household, number): day for household, number, day in rows}
    twins = {(*map(cells.loose, key), days[key]): key for key in days.keys() - orders.keys()}
    for key in sorted(orders.keys() - days.keys()):
        if twin := twins.get((*map(cells.loose, key), orders[key].day)):
            cause = f"the shop has this as order {twin[1]} of household {twin[0]}; write both so"
            table.refuse(orders[key].index, "order", cause)
    table.problems.check()


def _households(references: Collection[str]) -> dict[str, int]:
    households = Household.objects.filter(reference__in=references)
    known = set(households.values_list("reference", flat=True))
    Household.objects.bulk_create(
        Household(reference=each) for each in sorted(references) if each not in known
    )
    return {household.reference: household.pk for household in lock(households)}


def _drop_unchanged(
    job: Job, table: Table, orders: dict[Key, PastOrder], households: Mapping[str, int]
) -> list[int]:
    """Take out of `orders` those that are stored already; return the ids of those to replace."""
    stored = Order.objects.filter(household__in=households.values()).order_by()
    known = {
        pk: ((household, number), day, status)
        for pk, household, number, day, status in stored.values_list(
            "pk", "household__reference", "number", "day", "status"
        )
        if (household, number) in orders
    }
    lines: defaultdict[int, list[Purchase]] = defaultdict(list)
    for rows in received(order__in=known):
        purchases = rows.order_by("pk").values_list("order", *PURCHASE_FIELDS)
        for pk, product, quantity, price in purchases.iterator(20_000):
            lines[pk].append((product, quantity, price))

    replaced = []
    for pk, (key, day, status) in known.items():
        order = orders[key]
        order.lines = _with_known_prices(order.lines, lines[pk])
        if order.day == day and Counter(order.lines) == Counter(lines[pk]):
            del orders[key]
            job.report.unchanged += 1
        elif status == Status.IMPORTED:
            replaced.append(pk)
        else:
            cause = f"{key[1]} was placed here, and a file cannot change it"
            table.refuse(order.index, "order", cause)
    table.problems.check()
    return replaced


def _with_known_prices(lines: Sequence[Purchase], stored: Sequence[Purchase]) -> list[Purchase]:
    """A blank price erases nothing, even where a product is on several lines at several prices."""
    unclaimed: defaultdict[int, list[int | None]] = defaultdict(list)
    for product, _, price in stored:
        unclaimed[product].append(price)
    priced = []
    for product, quantity, price in lines:
        known = unclaimed[product].pop(0) if unclaimed[product] else None
        priced.append((product, quantity, known if price is None else price))
    return priced


def _write(
    orders: Mapping[Key, PastOrder], households: Mapping[str, int], products: Collection[Product]
) -> None:
    per = {each.pk: each.per for each in products}
    wording = {each.pk: (each.title, each.size, each.sold_by) for each in products}

    def amounts(*lines: Purchase) -> tuple[int, int]:
        """Subtotal and total, which are the same: a file tells of no discounts."""
        cost = sum(divide(quantity * price, per[pk]) for pk, quantity, price in lines if price)
        return cost, cost

    numbered = list(zip(bulk.new_ids(Order, len(orders)), orders.items(), strict=True))
    status, currency = Status.IMPORTED.value, current_shop().currency
    bulk.insert(
        Order,
        ["id", "household_id", "number", "status", "day", "currency", "subtotal", "total"],
        (
            (pk, households[household], number, status, order.day, currency, *amounts(*order.lines))
            for pk, ((household, number), order) in numbered
        ),
    )
    bulk.insert(
        OrderLine,
        ["order_id", *PURCHASE_FIELDS, "name", "size", "sold_by", "subtotal", "total"],
        (
            (pk, *line, *wording[line[0]], *amounts(line))
            for pk, (_, order) in numbered
            for line in order.lines
        ),
    )
