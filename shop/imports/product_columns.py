"""Reads the columns of a products file into the values of `Product` fields."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from shop.catalogue.diets import NONE, Ingredient, Sensitive
from shop.catalogue.models import MAX_GRAMS, PATH_SEPARATOR, SoldBy
from shop.catalogue.photos import renditions
from shop.imports import allergens
from shop.imports.directory import attribute_names, name_key
from shop.imports.job import Job
from shop.imports.layouts import shopify, woocommerce
from shop.imports.layouts.keys import with_derived_skus
from shop.imports.layouts.layout import Layout
from shop.imports.photos import photo_name
from shop.imports.problems import FileError
from shop.imports.reading import cells
from shop.imports.reading.reader import ATTRIBUTE
from shop.imports.reading.table import Table

LAYOUT = Layout(
    "products",
    required=["sku"],
    optional=[
        *("name", "price", "category", "emoji", "brand", "size", "sold_by", "portion", "stock"),
        *("tax_rate", "on_sale", "barcode", "min_age", "labels", "allergens", "ingredients"),
        *("holds", "sensitive", "description", "type", "category_holds", "category_sensitive"),
        *("image", ATTRIBUTE),
    ],
    # None is for a cost, a supplier, tags or a shipping weight: a guess must publish nothing.
    synonyms={
        "sku": "item_code product_code stock_code item_number item_no article_number product_id "
        "item_id code plu artikelnummer",
        "name": "product_name item_name product_title title product item bezeichnung",
        "price": "retail_price selling_price sell_price sales_price regular_price price_incl_vat "
        "price_inc_vat price_eur price_usd price_gbp unit_price preis",
        "category": "department+aisle department+category categories product_category department "
        "aisle kategorie",
        "brand": "manufacturer producer maker marke",
        "size": "pack_size unit_size net_content units+unit_type",
        "stock": "on_hand in_stock stock_level stock_quantity quantity_on_hand qty_on_hand "
        "inventory quantity qty bestand",
        "tax_rate": "vat_rate vat mwst",
        "on_sale": "active enabled published",
        "barcode": "ean ean13 upc gtin",
        "description": "long_description product_description",
        "image": "photo picture image_url image_file",
    },
    exports=[shopify.PRODUCTS, woocommerce.PRODUCTS],
    derive_keys=with_derived_skus,
)
MAX_STOCK = 2 * 10**9
SOLD_BY = {each.value: each.value for each in SoldBy} | {
    "each": SoldBy.PIECE.value,
    "kg": SoldBy.WEIGHT.value,
    "pound": SoldBy.POUND.value,
}
# The columns that fill a field of the product's categories.
CATEGORY_COLUMNS = {"emoji": "emoji", "category_holds": "holds", "category_sensitive": "sensitive"}

_sensitive = cells.choice({each: each for each in (*Sensitive.values, NONE)})

# For each field, a value for each row: None where the file says nothing.
Columns = dict[str, Sequence[Any]]


def read_columns(job: Job, table: Table) -> Columns:
    """All but category, brand and type, whose ids are known only once they are stored."""
    columns: Columns = {
        name: table.optional(name, parse)
        for name, parse in _parsers(job, table).items()
        if name in table.cells
    }
    return columns | _attributes(table) | _allergens(job, table) | _photos(job, table)


def read_category_settings(table: Table) -> Columns:
    """For each field of `Category`, each row's values for the last levels of its path."""
    parsers: dict[str, Callable[[str], Any]] = {
        "emoji": cells.line(16),
        "holds": _holds,
        "sensitive": _sensitive,
    }
    return {
        field: table.optional(column, partial(_levels, parsers[field]))
        for column, field in CATEGORY_COLUMNS.items()
        if column in table.cells
    }


def _levels(parse: Callable[[str], Any], cell: str) -> list[Any]:
    levels = map(str.strip, cell.split(PATH_SEPARATOR))
    return [level and parse(level) for level in levels]


def _parsers(job: Job, table: Table) -> dict[str, Callable[[str], Any]]:
    """The columns that each fill the field of their name."""
    numbers = job.numbers(table, "price", "tax_rate", "stock", "portion", "min_age")
    return {
        "name": cells.line(200),
        "price": numbers.money,
        "size": cells.line(40),
        "sold_by": cells.choice(SOLD_BY),
        "portion": numbers.whole(1, MAX_GRAMS),
        "stock": numbers.whole(0, MAX_STOCK),
        "tax_rate": numbers.percent,
        "barcode": cells.barcode,
        "description": cells.text(10_000),
        "ingredients": cells.text(10_000),
        "labels": lambda cell: list(map(cells.line(60), cells.items(cell))) or None,
        "min_age": numbers.whole(0, 99),
        "on_sale": cells.yes_or_no,
        "holds": _holds,
        "sensitive": _sensitive,
    }


def _holds(cell: str) -> list[str] | None:
    known = cells.choice({each: each for each in (*Ingredient.values, NONE)})
    holds = list(dict.fromkeys(map(known, cells.items(cell))))
    if NONE in holds and len(holds) > 1:
        raise ValueError(
            _("%(cell)r says both %(none)s and more than that") % {"cell": cell[:60], "none": NONE}
        )
    return holds or None


def _attributes(table: Table) -> Columns:
    columns = [name for name in table.cells if name.startswith(ATTRIBUTE) and name != ATTRIBUTE]
    if not columns:
        return {}
    spellings = {name_key(name): name for name in attribute_names()}
    written = [column.removeprefix(ATTRIBUTE) for column in columns]
    names = [spellings.get(name_key(name), name) for name in written]
    rows = zip(*(table.optional(column, cells.line(100)) for column in columns), strict=True)
    given = ({name: value for name, value in zip(names, row, strict=True) if value} for row in rows)
    return {"attributes": [each or None for each in given]}


def _allergens(job: Job, table: Table) -> Columns:
    if "allergens" not in table.cells:
        return {}
    mapped = (heading for to, heading in table.headings.items() if to.startswith(ATTRIBUTE))
    for name in (*job.report.ignored, *mapped):
        if allergens.RELATED_COLUMN.search(name.lower()):
            raise FileError(
                _(
                    "The column %s would not be read as allergens, and products would be shown as "
                    "free from what it names. Move that into allergens: milk; may contain sesame."
                )
                % name
            )
    declared = table.optional("allergens", allergens.declaration)
    return {
        "contains": [each and each.contains for each in declared],
        "may_contain": [each and each.may_contain for each in declared],
        "allergens_complete": [each and each.complete for each in declared],
    }


def _photos(job: Job, table: Table) -> Columns:
    """Photos are files in or below the file's folder, or come later. No address is ever fetched."""
    if "image" not in table.cells:
        return {}
    table.problems.check()  # before the slow part
    folder = job.source.parent.resolve() if isinstance(job.source, Path) else None
    awaited = []

    def store(cell: str) -> list[str] | None:
        path = Path(folder or "", cell.replace("\\", "/"))
        exists = folder and os.path.isfile(path)  # noqa: PTH113 - Path raises on a long name
        if not (folder and exists and path.resolve().is_relative_to(folder)):
            awaited.append(photo_name(cell))
            return None
        try:
            with path.open("rb") as file:
                photos = renditions(file)
        except OSError as error:
            raise ValueError(_("it cannot be read: %s") % error.strerror) from error
        return [photo.name if job.dry_run else photo.store() for photo in photos]

    names = table.optional("image", store)
    job.report.note(_("Photos that are not fetched, but can follow in a ZIP archive"), awaited)
    return {
        "photo": [each and each[0] for each in names],
        "thumbnail": [each and each[1] for each in names],
        "photo_name": [photo_name(cell) or None for cell in table.column("image")],
    }
