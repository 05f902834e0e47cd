"""The shop's data as rows that the importers read back, a header first."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache, partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from django.contrib.postgres.expressions import ArraySubquery
from django.contrib.postgres.fields import ArrayField
from django.db.models import BigIntegerField, Func, OuterRef, Prefetch, QuerySet

from shop.accounts.models import Household, User
from shop.catalogue.allergens import Declaration
from shop.catalogue.models import PATH_SEPARATOR, Product
from shop.core.current import current_shop, open_shop
from shop.core.formulas import escape
from shop.delivery.models import Address
from shop.imports import customers, product_columns, promotions
from shop.imports.allergens import declaration_cell
from shop.imports.directory import Categories, attribute_names
from shop.imports.reading.numbers import number_cell
from shop.imports.reading.reader import ATTRIBUTE
from shop.orders.models import Order
from shop.orders.received import received
from shop.promotions.models import Promotion

if TYPE_CHECKING:
    from _typeshed import SupportsWrite

CHUNK_SIZE = 2000
_NEEDS_QUOTES = re.compile(r'[",\r\n]')

Rows = Iterator[Sequence[str]]
Exporter = Callable[[], Rows]


def run_export(exporter: Exporter, output: "SupportsWrite[str]") -> None:
    writer = csv.writer(output, lineterminator="\n")
    with open_shop():
        rows = exporter()
        while chunk := list(islice(rows, CHUNK_SIZE)):
            # An order history has millions of cells, most of them alike and nearly all plain.
            if all(map(_is_plain, set(chain.from_iterable(chunk)))):
                output.write("\n".join(map(",".join, chunk)) + "\n")
            else:
                writer.writerows(map(escape, row) for row in chunk)


def _is_plain(text: str) -> bool:
    return escape(text) == text and not _NEEDS_QUOTES.search(text)


def stored_products(*more: str) -> QuerySet[Product, dict[str, Any]]:
    """What `product_values` reads, and these fields besides."""
    stored = {field.attname for field in Product._meta.concrete_fields}
    rows: QuerySet[Product, dict[str, Any]] = Product.objects.values(
        *stored.intersection(product_columns.LAYOUT.columns),
        *("category_id", "brand__name", "type__name", "attributes"),
        *("contains", "may_contain", "allergens_complete", *more),
    )
    return rows


def product_values(products: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """By the names of the columns."""
    category_values = cache(partial(_category_values, Categories()))
    for row in products:
        declared = Declaration(row["contains"], row["may_contain"], row["allergens_complete"])
        yield row | {
            **category_values(row["category_id"]),
            "price": _major(row["price"]),
            "brand": row["brand__name"],
            "type": row["type__name"],
            "tax_rate": _percent(row["tax_rate"]),
            "allergens": declaration_cell(declared),
        }


def _category_values(categories: Categories, pk: int | None) -> dict[str, str]:
    levels = categories.lineage(pk)
    return {"category": _path(level.name for level in levels)} | {
        column: _path(cell(getattr(level, field)) for level in levels).lstrip(f" {PATH_SEPARATOR}")
        for column, field in product_columns.CATEGORY_COLUMNS.items()
    }


def export_products() -> Rows:
    """All but the photos, which are files of their own."""
    columns = [name for name in product_columns.LAYOUT.columns if name not in ("image", ATTRIBUTE)]
    attributes = attribute_names()
    yield [*columns, *(ATTRIBUTE + name for name in attributes)]
    price_cell = cache(cell)
    for values in product_values(stored_products().order_by("pk").iterator(CHUNK_SIZE)):
        values["price"] = price_cell(values["price"])
        row = [*map(values.__getitem__, columns), *map(values["attributes"].get, attributes)]
        yield list(map(cell, row))


def export_customers() -> Rows:
    """A row for each address, and one for a household that has none, or a phone besides."""
    members = Prefetch("members", User.objects.order_by("pk"), to_attr="accounts")
    addresses = Prefetch("addresses", Address.objects.order_by("pk"), to_attr="places")
    stored: QuerySet[Any] = Household.objects.filter(merged_into=None, erased=False).order_by("pk")
    yield customers.LAYOUT.columns
    for household in stored.prefetch_related(members, addresses).iterator(CHUNK_SIZE):
        email = next((member.email for member in household.accounts), household.email)
        rows = household.places
        if household.phone or not rows:
            rows.append(Address(phone=household.phone))
        for address in rows:
            parts = (getattr(address, name) for name in customers.ADDRESS_FIELDS)
            yield list(map(cell, [household.reference, email, household.name, *parts]))


def export_orders() -> Rows:
    """Only what households received, since that is what an imported order is taken for."""
    line = Func(
        *("product", "quantity", "price"),
        template="ARRAY[%(expressions)s]",
        output_field=ArrayField(BigIntegerField()),
    )
    listed, supplied = (
        ArraySubquery(rows.order_by("pk").values(cells=line))
        for rows in received(order=OuterRef("pk"))
    )
    orders = Order.objects.values_list("household__reference", "number", "day", listed, supplied)
    # Read after the orders, so that it has all their products.
    all_skus = cache(lambda: dict(Product.objects.values_list("pk", "sku")))
    price_cell = cache(lambda price: cell(_major(price)))
    yield ["household", "order", "date", "sku", "quantity", "price"]
    for household, number, day, *lines in orders.order_by("day", "pk").iterator(CHUNK_SIZE):
        skus, date = all_skus(), str(day)
        for product, quantity, price in chain(*lines):
            yield household, number, date, skus[product], str(quantity), price_cell(price)


def export_promotions() -> Rows:
    columns = promotions.LAYOUT.columns
    categories = Categories()
    products = Prefetch("products", Product.objects.only("sku"))
    stored = Promotion.objects.prefetch_related(products, "categories", "brands").order_by("pk")
    yield columns
    for promotion in stored.iterator(CHUNK_SIZE):
        skus = sorted(product.sku for product in promotion.products.all())
        lineages = (categories.lineage(each.pk) for each in promotion.categories.all())
        values = vars(promotion) | {
            "skus": ("\n" if any(" " in sku for sku in skus) else " ").join(skus),
            "category": "\n".join(sorted(_path(c.name for c in each) for each in lineages)),
            "brand": "\n".join(brand.name for brand in promotion.brands.all()),
            "value": _percent(promotion.percent) or _major(promotion.amount),
            "min_spend": _major(promotion.min_spend),
        }
        yield [cell(values[name]) for name in columns]


def _major(minor: int | None) -> Decimal | None:
    return None if minor is None else current_shop().money.major(minor)


def _percent(percent: Decimal | None) -> Decimal | None:
    return None if percent is None else percent.normalize()


def _path(levels: Iterable[str]) -> str:
    return f" {PATH_SEPARATOR} ".join(levels)


def cell(value: object) -> str:
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case Decimal():
            return number_cell(value)
        case list():
            return ", ".join(value)
        case _:
            return str(value)
