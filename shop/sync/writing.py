"""A client's items become rows of a table, which the importers treat like a file's."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Any

from rest_framework.exceptions import ValidationError

from shop.core.errors import Refusal
from shop.imports.exports import cell
from shop.imports.job import Importer, Job, run_import
from shop.imports.orders import import_orders
from shop.imports.problems import FileError
from shop.imports.products import import_products, import_stock
from shop.imports.reading.reader import ATTRIBUTE, column_name
from shop.imports.reading.table import Table
from shop.imports.report import Report

Item = Mapping[str, Any]
# The keys that lead through the request's body to a row's column.
Locate = Callable[[int, str], Sequence[object]]


def sync_products(products: Sequence[Item], dry_run: bool, now: datetime) -> Report:
    rows = [
        {name: value for name, value in product.items() if name != "attributes"}
        | {
            column_name(ATTRIBUTE + name): value
            for name, value in product.get("attributes", {}).items()
        }
        for product in products
    ]

    def locate(row: int, column: str) -> list[object]:
        return ["products", row, "attributes" if column.startswith(ATTRIBUTE) else column]

    return _run(import_products, rows, locate, dry_run, now)


def sync_stock(levels: Sequence[Item], dry_run: bool, now: datetime) -> Report:
    return _run(import_stock, levels, lambda row, column: ["levels", row, column], dry_run, now)


def sync_orders(orders: Sequence[Item], dry_run: bool, now: datetime) -> Report:
    places = [(at, line) for at, order in enumerate(orders) for line in range(len(order["lines"]))]
    rows = [
        {"order": order["number"], "date": order["day"], **line}
        | {name: order[name] for name in ("household", "email") if name in order}
        for order in orders
        for line in order["lines"]
    ]

    def locate(row: int, column: str) -> list[object]:
        at, line = places[row]
        if column in ("sku", "product", "quantity", "price"):
            return ["orders", at, "lines", line, column]
        return ["orders", at, {"order": "number", "date": "day"}.get(column, column)]

    return _run(import_orders, rows, locate, dry_run, now)


def _run(
    importer: Importer, rows: Sequence[Item], locate: Locate, dry_run: bool, now: datetime
) -> Report:
    columns = dict.fromkeys(name for row in rows for name in row)
    cells: dict[str, Sequence[str]] = {
        name: [unicodedata.normalize("NFC", cell(row.get(name))) for row in rows]
        for name in columns
    }
    job = Job(Table(range(len(rows)), cells), now, dry_run=dry_run, decimal_mark=".")
    try:
        return run_import(importer, job)
    except FileError as error:
        if not error.problems.count:
            raise Refusal("not_imported", str(error)) from error
        errors: dict[Any, Any] = {}
        for row, column, cause in sorted(error.problems.found):
            *path, field = locate(row, column)
            parent = errors
            for key in path:
                parent = parent.setdefault(key, {})
            parent[field] = [f"{cause}."]
        raise ValidationError(errors) from error
