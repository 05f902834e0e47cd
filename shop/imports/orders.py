"""Past orders: evidence of what households buy. They touch no stock and send no mail."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import islice

from django.utils.translation import gettext as _

from shop.accounts.evidence import HISTORY, record_evidence
from shop.accounts.models import Household
from shop.catalogue.models import Product
from shop.core.current import current_shop, format_money
from shop.core.models import Revision
from shop.imports import households
from shop.imports.job import COMPARED, Job
from shop.imports.layouts import shopify
from shop.imports.layouts.layout import Layout
from shop.imports.order_discounts import keep_discounts, read_discounts
from shop.imports.order_products import read_products
from shop.imports.past_orders import PURCHASE_FIELDS, Key, PastOrder, Purchase, Stored, write_orders
from shop.imports.reading import cells
from shop.imports.reading.table import Table
from shop.imports.report import MAX_EXAMPLES, Entry, Report, entry
from shop.members.attaching import lock_with_claimants
from shop.members.whereabouts import current_keys, departed_keys
from shop.orders.models import Order, Status
from shop.orders.numbers import skip_numbers
from shop.orders.received import received
from shop.privacy.tombstones import deletion_days

LAYOUT = Layout(
    "orders",
    required=["household|email", "order", "date", "sku|product", "quantity"],
    optional=["price"],
    synonyms=households.SYNONYMS
    | {
        "order": "order_number order_no order_id invoice_number invoice_no invoice receipt",
        "date": "order_date invoice_date created_at day",
        "sku": "item_sku item_code product_code stock_code product_id item_id plu",
        "product": "product_name item_name item",
        "quantity": "qty units",
        "price": "unit_price item_price price_each",
    },
    exports=[shopify.ORDERS],
)
MAX_QUANTITY = 1_000_000


def import_orders(job: Job) -> None:
    """An order is known by its household and number. A file's version replaces the stored one."""
    table = job.read(LAYOUT)
    orders, products, emails = _read(job, table)
    today = current_shop().day_of(job.now)
    ahead = [number for (_household, number), order in orders.items() if order.day > today]
    job.report.note(_("Orders dated in the future, not learned from until then"), ahead)

    if not job.dry_run:
        Revision.objects.advance(HISTORY)
    _drop(job, orders, _of_the_deleted(orders, emails), _("Orders of deleted customers, left out"))
    named = _households(job, {household for household, _number in orders}, emails)
    _drop(job, orders, departed_keys(orders), _("Orders that left with a former member, left out"))
    orders = _where_they_are_now(orders, named)
    _refuse_twins(table, orders)
    _drop_unchanged(job, table, orders, named)
    keep_discounts(orders.values(), products)
    _describe(job.report, orders)
    if orders and not job.dry_run:
        record_evidence({named[household].pk for household, _number in orders})
        write_orders(job, orders, named, products)
        skip_numbers(number for _household, number in orders)
        households.attach(job.report, [household.pk for household in named.values()])


def _read(
    job: Job, table: Table
) -> tuple[dict[Key, PastOrder], Collection[Product], dict[str, str]]:
    """The orders, their products, and the email addresses of their households."""
    numbers = job.numbers(table, "quantity", "price")
    references, emails = households.read_households(table)
    order_numbers = table.required("order", cells.identifier(100))
    columns = (
        order_numbers,
        table.required("date", job.dates(table, "date").day),
        table.required("quantity", numbers.whole(1, MAX_QUANTITY)),
        table.optional("price", numbers.money),
    )
    product_ids, products = read_products(job, table)
    orders: dict[Key, PastOrder] = {}
    rows = zip(references, product_ids, *columns, strict=True)
    for index, (household, product, number, day, quantity, price) in enumerate(rows):
        order = orders.get((household, number))
        if order is None:
            order = orders[household, number] = PastOrder(index, day)
        elif order.day != day:
            cause = _("row %(row)s dates this order %(day)s") % {
                "row": table.row_numbers[order.index],
                "day": order.day,
            }
            table.refuse(index, "date", cause)
        order.lines.append((product, quantity, price))
    read_discounts(table, numbers, zip(references, order_numbers, strict=True), orders, products)
    table.problems.check()
    job.progress(COMPARED)
    return orders, products, emails


def _of_the_deleted(orders: Mapping[Key, PastOrder], emails: Mapping[str, str]) -> list[Key]:
    """Whoever buys again after being deleted is a new customer."""
    days = deletion_days({household for household, _number in orders}, emails)
    return [key for key, order in orders.items() if key[0] in days and order.day <= days[key[0]]]


def _drop(job: Job, orders: dict[Key, PastOrder], keys: Collection[Key], why: str) -> None:
    job.report.note(why, [number for _household, number in keys])
    for key in keys:
        del orders[key]


def _households(
    job: Job, references: Collection[str], emails: Mapping[str, str]
) -> dict[str, Household]:
    """With those that they have become part of. Missing ones are added."""
    named = Household.objects.filter(reference__in=references)
    known = dict(named.values_list("reference", "merged_into"))
    Household.objects.bulk_create(
        Household(reference=each, email=emails.get(each, ""))
        for each in sorted(references)
        if each not in known
    )
    wanted = named | Household.objects.filter(pk__in=set(filter(None, known.values())))
    if not job.dry_run:
        lock_with_claimants(wanted, ())
    return {each.reference: each for each in wanted}


def _where_they_are_now(
    orders: Mapping[Key, PastOrder], named: Mapping[str, Household]
) -> dict[Key, PastOrder]:
    """History follows its household into the account that has claimed it."""
    moved = current_keys(orders)
    now = {key: order for key, order in orders.items() if key not in moved}
    for (reference, number), (home, new_number) in moved.items():
        order = orders[reference, number]
        order.brought_by = named[reference].brought_by_id
        taken = (home, new_number) in now
        now[home, f"{reference}/{number}"[-100:] if taken else new_number] = order
    return now


def _refuse_twins(table: Table, orders: Mapping[Key, PastOrder]) -> None:
    """A household or number that a spreadsheet has reformatted would add its order again."""
    stored = Order.objects.filter(day__in={order.day for order in orders.values()}).order_by()
    rows = stored.values_list("household__reference", "number", "day")
    days = {(household, number): day for household, number, day in rows}
    twins = {(*map(cells.loose, key), days[key]): key for key in days.keys() - orders.keys()}
    for key in sorted(orders.keys() - days.keys()):
        if twin := twins.get((*map(cells.loose, key), orders[key].day)):
            cause = _(
                "the shop has this as order %(order)s of household %(household)s; write both so"
            ) % {"order": twin[1], "household": twin[0]}
            table.refuse(orders[key].index, "order", cause)
    table.problems.check()


def _drop_unchanged(
    job: Job, table: Table, orders: dict[Key, PastOrder], named: Mapping[str, Household]
) -> None:
    """Take out of `orders` those that are stored already, and mark those that replace one."""
    stored = Order.objects.filter(household__in=named.values()).order_by()
    known = {
        pk: ((household, number), day, status, discount)
        for pk, household, number, day, status, discount in stored.values_list(
            "pk", "household__reference", "number", "day", "status", "discount"
        )
        if (household, number) in orders
    }
    lines: defaultdict[int, list[Purchase]] = defaultdict(list)
    for rows in received(order__in=known):
        purchases = rows.order_by("pk").values_list("order", *PURCHASE_FIELDS)
        for pk, product, quantity, price in purchases.iterator(20_000):
            lines[pk].append((product, quantity, price))

    for pk, (key, day, status, discount) in known.items():
        order = orders[key]
        order.lines = _with_known_prices(order.lines, lines[pk])
        same_discount = not order.discounts or order.discount == discount
        if order.day == day and same_discount and Counter(order.lines) == Counter(lines[pk]):
            del orders[key]
            job.report.unchanged += 1
        elif status == Status.IMPORTED:
            order.stored = Stored(pk, day, lines[pk], discount)
        else:
            cause = _("%s was placed here, and a file cannot change it") % key[1]
            table.refuse(order.index, "order", cause)
    table.problems.check()


def _with_known_prices(lines: Sequence[Purchase], stored: Sequence[Purchase]) -> list[Purchase]:
    """A blank price erases nothing, even where a product is on several lines at several prices."""
    unclaimed: defaultdict[int, list[int | None]] = defaultdict(list)
    for product, _quantity, price in stored:
        unclaimed[product].append(price)
    priced = []
    for product, quantity, price in lines:
        known = unclaimed[product].pop(0) if unclaimed[product] else None
        priced.append((product, quantity, known if price is None else price))
    return priced


def _describe(report: Report, orders: Mapping[Key, PastOrder]) -> None:
    def summary(order: PastOrder | Stored) -> str:
        units = sum(quantity for _product, quantity, _price in order.lines)
        counts = {"day": order.day, "lines": f"{len(order.lines):,}", "units": f"{units:,}"}
        parts = [_("%(day)s, lines: %(lines)s, quantity: %(units)s") % counts]
        if order.discount:
            parts.append(_("discount: %s") % format_money(order.discount))
        return ", ".join(parts)

    def examples(*, replacing: bool) -> list[Entry]:
        entries = (
            entry(number, household, order=(order.stored and summary(order.stored), summary(order)))
            for (household, number), order in orders.items()
            if bool(order.stored) == replacing
        )
        return list(islice(entries, MAX_EXAMPLES))

    report.changed = sum(bool(order.stored) for order in orders.values())
    report.added = len(orders) - report.changed
    report.additions, report.changes = examples(replacing=False), examples(replacing=True)
