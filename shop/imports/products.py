"""Adds and updates products by SKU. A blank cell, or a missing column, erases nothing."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from shop.catalogue.models import MAX_GRAMS, PATH_SEPARATOR, Product, SoldBy
from shop.catalogue.photos import renditions
from shop.catalogue.services import save_products
from shop.catalogue.snapshot import CATALOGUE
from shop.core.locks import lock
from shop.core.models import Revision
from shop.imports import allergens, cells
from shop.imports.directory import Brands, Categories
from shop.imports.job import Job
from shop.imports.table import ATTRIBUTE, Table

MAX_STOCK = 2 * 10**9
NUMBER_COLUMNS = ("price", "tax_rate", "stock", "portion", "min_age")
OTHER_COLUMNS = ("category", "emoji", "brand", "allergens", "image")
SOLD_BY = {each.value: each.value for each in SoldBy} | {
    "each": SoldBy.PIECE.value,
    "kg": SoldBy.WEIGHT.value,
    "pound": SoldBy.POUND.value,
}

Columns = dict[str, Sequence[Any]]


def import_products(job: Job) -> None:
    table = job.read(["sku"], _is_known)
    skus = table.required("sku", cells.identifier(64))
    numbers = job.numbers(table, *NUMBER_COLUMNS)
    columns: Columns = {
        name: table.optional(name, parse)
        for name, parse in _field_parsers(numbers).items()
        if name in table.cells
    }
    columns |= _attribute_column(table) | _allergen_columns(table) | _photo_columns(table, job)
    paths = table.optional("category", cells.category_path)
    emojis = table.optional("emoji", _emojis)
    brands = table.optional("brand", cells.line(100))
    table.problems.check()

    # Taken before anything is read, so that two imports at once run one after the other.
    Revision.objects.advance(CATALOGUE)
    categories = Categories()
    ids = {
        (path, signs): categories.ensure(path or (), signs or ())
        for path, signs in dict.fromkeys(zip(paths, emojis, strict=True))
    }
    columns["category_id"] = [ids[pair] for pair in zip(paths, emojis, strict=True)]
    columns["brand_id"] = Brands().ensure(brands)
    _save(job, table, skus, columns)


def _save(job: Job, table: Table, skus: Sequence[str], columns: Columns) -> None:
    known = {product.sku: product for product in lock(Product.objects.filter(sku__in=skus))}
    touched, fields, unpriced = [], set(), 0
    for index in table.first_of_each("sku", skus):
        values = {
            name: value for name, each in columns.items() if (value := each[index]) is not None
        }
        product = known.get(skus[index]) or Product(sku=skus[index])
        _check(table, index, product, values)
        if "attributes" in values:
            values["attributes"] = product.attributes | values["attributes"]
        if values.get("price") == 0 and "on_sale" not in values:
            values["on_sale"] = False
            unpriced += 1
        changed = {name for name, value in values.items() if getattr(product, name) != value}
        for name in changed:
            setattr(product, name, values[name])
        if product.pk is None:
            job.report.added += 1
        elif changed:
            job.report.changed += 1
            fields |= {name.removesuffix("_id") for name in changed}
        else:
            job.report.unchanged += 1
            continue
        touched.append(product)
    table.problems.check()
    save_products(touched, fields, job.now)
    if unpriced:
        job.report.notes.append(f"Priced at 0, and so not on sale: {unpriced:,}.")


def _check(table: Table, index: int, product: Product, values: dict[str, Any]) -> None:
    if product.pk is None:
        for name in ("name", "price"):
            if name not in values:
                table.refuse(index, name, f"{product.sku} is a new product, so it needs a {name}")
    elif not product.can_be_sold_by(values.get("sold_by", product.sold_by)):
        cause = f"orders count this product by {product.get_sold_by_display()}; use a new SKU"
        table.refuse(index, "sold_by", cause)


def _field_parsers(numbers: cells.Numbers) -> dict[str, Callable[[str], Any]]:
    """The columns that each fill the field of their name."""
    return {
        "name": cells.line(200),
        "price": numbers.money,
        "size": cells.line(40),
        "sold_by": cells.choice(SOLD_BY),
        "portion": numbers.whole(1, MAX_GRAMS),
        "stock": numbers.whole(0, MAX_STOCK),
        "tax_rate": numbers.percent,
        "barcode": cells.identifier(32),
        "description": cells.text(10_000),
        "ingredients": cells.text(10_000),
        "labels": lambda cell: [cells.text(60)(label) for label in cells.items(cell)],
        "min_age": numbers.whole(0, 99),
        "on_sale": cells.yes_or_no,
    }


def _is_known(column: str) -> bool:
    plain = (
        "name",
        "size",
        "sold_by",
        "barcode",
        "description",
        "ingredients",
        "labels",
        "on_sale",
    )
    return column in (*plain, *NUMBER_COLUMNS, *OTHER_COLUMNS) or column.startswith(ATTRIBUTE)


def _emojis(cell: str) -> tuple[str, ...]:
    return tuple(cells.line(16)(emoji) for emoji in cell.split(PATH_SEPARATOR))


def _attribute_column(table: Table) -> Columns:
    by_name = {
        name: table.optional(column, cells.line(100))
        for column in table.cells
        if column.startswith(ATTRIBUTE) and (name := column.removeprefix(ATTRIBUTE))
    }
    rows = zip(*by_name.values(), strict=True)
    attributes = [{n: v for n, v in zip(by_name, row, strict=True) if v} or None for row in rows]
    return {"attributes": attributes} if by_name else {}


def _allergen_columns(table: Table) -> Columns:
    declared = table.optional("allergens", allergens.declaration)
    return {
        "contains": [each and each.contains for each in declared],
        "may_contain": [each and each.may_contain for each in declared],
        "allergens_complete": [each and each.complete for each in declared],
    }


def _photo_columns(table: Table, job: Job) -> Columns:
    """Photos are files in or below the CSV file's folder. No address is ever fetched."""
    folder = job.path.parent.resolve()
    skipped = []

    def store(cell: str) -> list[str] | None:
        path = Path(folder, cell).resolve()
        if "://" in cell or not path.is_relative_to(folder) or not path.is_file():
            skipped.append(cell)
            return None
        with path.open("rb") as file:
            return [each.name if job.dry_run else each.store() for each in renditions(file)]

    names = table.optional("image", store)
    if skipped:
        note = f"Photos skipped, as they are not in the CSV file's folder: {len(skipped):,}"
        job.report.notes.append(f"{note}, such as {min(skipped)[:100]}.")
    return {
        "photo": [each and each[0] for each in names],
        "thumbnail": [each and each[1] for each in names],
    }
