"""Past orders: evidence of what households buy. They touch no stock and send no mail."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from django.db import connection
from django.db.models import Model

from shop.accounts.evidence import HISTORY, record_evidence
from shop.accounts.models import Household
from shop.catalogue.models import Product
from shop.core.current import current_shop
from shop.core.locks import lock
from shop.core.models import Revision
from shop.imports import cells
from shop.imports.job import Job
from shop.imports.table import Table
from shop.orders.models import Order, OrderLine, Status
from shop.pricing.arithmetic import divide

REQUIRED = ("household", "order", "date", "sku", "quantity")
MAX_QUANTITY = 1_000_000

# Product id, quantity, price.
Purchase = tuple[int, int, int | None]
Key = tuple[str, str]


@dataclass(slots=True)
class PastOrder:
    index: int
    day: date
    lines: list[Purchase] = field(default_factory=list)


def import_orders(job: Job) -> None:
    """An order is known by its household and number. A file's version replaces the stored one."""
    table = job.read(REQUIRED, lambda column: column == "price")
    products = Product.objects.select_related("brand").in_bulk(
        table.distinct("sku"), field_name="sku"
    )
    orders = _read(job, table, products)
    if ahead := sum(order.day > current_shop().day_of(job.now) for order in orders.values()):
        job.report.notes.append(
            f"Orders dated in the future, not learned from until then: {ahead:,}."
        )

    # It also makes two imports at once run one after the other.
    Revision.objects.advance(HISTORY)
    households = _households({household for household, _ in orders})
    replaced = _drop_unchanged(job, table, orders, households)
    job.report.changed = len(replaced)
    job.report.added = len(orders) - len(replaced)
    record_evidence({households[household] for household, _ in orders})
    Order.objects.filter(pk__in=replaced).delete()
    _write(orders, households, {product.pk: product for product in products.values()})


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
    stored_lines = OrderLine.objects.filter(order__in=known).order_by()
    for pk, product, quantity, price in stored_lines.values_list(
        "order", "product", "quantity", "price"
    ).iterator(20_000):
        lines[pk].append((product, quantity, price))

    replaced = []
    for pk, (key, day, status) in known.items():
        order = orders[key]
        prices = {product: price for product, _, price in lines[pk]}
        order.lines = [
            (product, quantity, prices.get(product) if price is None else price)
            for product, quantity, price in order.lines
        ]
        if order.day == day and Counter(order.lines) == Counter(lines[pk]):
            del orders[key]
            job.report.unchanged += 1
        elif status == Status.IMPORTED:
            replaced.append(pk)
        else:
            table.refuse(
                order.index, "order", f"{key[1]} was placed here, and a file cannot change it"
            )
    table.problems.check()
    return replaced


def _write(
    orders: Mapping[Key, PastOrder], households: Mapping[str, int], products: Mapping[int, Product]
) -> None:
    per = {pk: product.per for pk, product in products.items()}
    wording = {pk: (each.title, each.size, each.sold_by) for pk, each in products.items()}

    def cost(line: Purchase) -> int:
        product, quantity, price = line
        return divide(quantity * price, per[product]) if price else 0

    currency, ids = current_shop().currency, _new_ids(len(orders))
    _copy(
        Order,
        ["id", "household_id", "number", "status", "day", "currency", "subtotal", "total"],
        (
            (pk, households[household], number, Status.IMPORTED.value, order.day, currency)
            + (sum(map(cost, order.lines)),) * 2
            for pk, ((household, number), order) in zip(ids, orders.items(), strict=True)
        ),
    )
    _copy(
        OrderLine,
        [
            "order_id",
            "product_id",
            "quantity",
            "price",
            "name",
            "size",
            "sold_by",
            "subtotal",
            "total",
        ],
        (
            (pk, *line, *wording[line[0]], amount := cost(line), amount)
            for pk, order in zip(ids, orders.values(), strict=True)
            for line in order.lines
        ),
    )


def _new_ids(count: int) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)",
            [Order._meta.db_table, count],
        )
        return [pk for (pk,) in cursor]


def _copy(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """COPY, since a history is too long to make a model instance of each line."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        with cursor.copy(f"COPY {table} ({', '.join(columns)}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
        cursor.execute(f"ANALYZE {table}")
