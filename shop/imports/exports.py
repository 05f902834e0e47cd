"""The shop's data as rows that the importers read back, a header first."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, Any

from django.db.models import Prefetch

from shop.accounts.models import Household, User
from shop.catalogue.models import PATH_SEPARATOR, Product
from shop.core.current import current_shop, open_shop
from shop.core.formulas import escape
from shop.delivery.models import Address
from shop.imports import customers, product_columns, promotions
from shop.imports.allergens import declaration_cell
from shop.imports.directory import Categories, attribute_names
from shop.imports.reading.numbers import number_cell
from shop.imports.reading.reader import ATTRIBUTE
from shop.orders.received import received
from shop.promotions.models import Promotion

if TYPE_CHECKING:
    from _typeshed import SupportsWrite

CHUNK_SIZE = 2000

Rows = Iterator[Sequence[object]]
Exporter = Callable[[], Rows]


def run_export(exporter: Exporter, output: "SupportsWrite[str]") -> None:
    with open_shop():
        rows = ([escape(cell(value)) for value in row] for row in exporter())
        csv.writer(output, lineterminator="\n").writerows(rows)


def product_values(product: Product, categories: Categories) -> dict[str, Any]:
    """By the names of the columns."""
    levels = categories.lineage(product.category_id)
    settings = {
        column: _path(cell(getattr(level, field)) for level in levels).lstrip(f" {PATH_SEPARATOR}")
        for column, field in product_columns.CATEGORY_COLUMNS.items()
    }
    return vars(product) | {
        **settings,
        "price": _major(product.price),
        "category": _path(level.name for level in levels),
        "brand": product.brand,
        "type": product.type,
        "tax_rate": _percent(product.tax_rate),
        "allergens": declaration_cell(product.declaration),
    }


def export_products() -> Rows:
    """All but the photos, which are files of their own."""
    columns = [name for name in product_columns.LAYOUT.columns if name not in ("image", ATTRIBUTE)]
    attributes = attribute_names()
    categories = Categories()
    yield [*columns, *(ATTRIBUTE + name for name in attributes)]
    for product in (
        Product.objects.select_related("brand", "type").order_by("pk").iterator(CHUNK_SIZE)
    ):
        values = product_values(product, categories)
        yield [*(values[name] for name in columns), *map(product.attributes.get, attributes)]


def export_customers() -> Rows:
    """A row for each address, and one for a household that has none, or a phone besides."""
    members = Prefetch("members", User.objects.order_by("pk"))
    addresses = Prefetch("addresses", Address.objects.order_by("pk"))
    stored = Household.objects.filter(merged_into=None, erased=False).order_by("pk")
    yield customers.LAYOUT.columns
    for household in stored.prefetch_related(members, addresses).iterator(CHUNK_SIZE):
        email = next((member.email for member in household.members.all()), household.email)
        rows = list(household.addresses.all())
        if household.phone or not rows:
            rows.append(Address(phone=household.phone))
        for address in rows:
            parts = (getattr(address, name) for name in customers.ADDRESS_FIELDS)
            yield [household.reference, email, household.name, *parts]


def export_orders() -> Rows:
    """Only what households received, since that is what an imported order is taken for."""
    columns = [
        *("order__household__reference", "order__number", "order__day"),
        *("product__sku", "quantity", "price", "order_id", "id"),
    ]
    listed, supplied = (rows.values_list(*columns) for rows in received())
    rows = listed.union(supplied, all=True).order_by("order__day", "order_id", "id")
    yield ["household", "order", "date", "sku", "quantity", "price"]
    price_cell = cache(lambda price: cell(_major(price)))
    for household, number, day, sku, quantity, price, _, _ in rows.iterator(CHUNK_SIZE):
        yield household, number, str(day), sku, str(quantity), price_cell(price)


def export_promotions() -> Rows:
    columns = promotions.LAYOUT.columns
    categories = Categories()
    stored = Promotion.objects.prefetch_related(*promotions.SCOPES).order_by("pk")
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
        yield [values[name] for name in columns]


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
