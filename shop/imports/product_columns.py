"""Reads the columns of a products file into the values of `Product` fields."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from shop.catalogue.models import MAX_GRAMS, PATH_SEPARATOR, SoldBy
from shop.catalogue.photos import renditions
from shop.imports import allergens
from shop.imports.directory import attribute_names, name_key
from shop.imports.job import Job
from shop.imports.problems import FileError
from shop.imports.reading import cells
from shop.imports.reading.reader import ATTRIBUTE, Layout
from shop.imports.reading.table import Table

LAYOUT = Layout(
    required=["sku"],
    optional=[
        *("name", "price", "category", "emoji", "brand", "size", "sold_by", "portion", "stock"),
        *("tax_rate", "on_sale", "barcode", "min_age", "labels", "allergens", "ingredients"),
        *("description", "type", "image", ATTRIBUTE),
    ],
)
MAX_STOCK = 2 * 10**9
SOLD_BY = {each.value: each.value for each in SoldBy} | {
    "each": SoldBy.PIECE.value,
    "kg": SoldBy.WEIGHT.value,
    "pound": SoldBy.POUND.value,
}

# For each field, a value for each row: None where the file says nothing.
Columns = dict[str, Sequence[Any]]


def read_columns(job: Job, table: Table) -> Columns:
    """All but category, brand and type, whose ids are known only once they are stored."""
    columns: Columns = {
        name: table.optional(name, parse)
        for name, parse in _parsers(job, table).items()
        if name in table.cells
    }
    return columns | _attributes(table) | _allergens(table) | _photos(job, table)


def emojis(cell: str) -> tuple[str, ...]:
    return tuple(map(cells.line(16), cell.split(PATH_SEPARATOR)))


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
        "barcode": cells.identifier(32),
        "description": cells.text(10_000),
        "ingredients": cells.text(10_000),
        "labels": lambda cell: list(map(cells.line(60), cells.items(cell))) or None,
        "min_age": numbers.whole(0, 99),
        "on_sale": cells.yes_or_no,
    }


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


def _allergens(table: Table) -> Columns:
    if "allergens" not in table.cells:
        return {}
    for name in table.cells:
        if name not in LAYOUT and allergens.RELATED_COLUMN.search(name):
            raise FileError(
                f"The column {name} would not be read, and products would be shown as free from "
                "what it names. Move that into the column allergens: milk; may contain sesame."
            )
    declared = table.optional("allergens", allergens.declaration)
    return {
        "contains": [each and each.contains for each in declared],
        "may_contain": [each and each.may_contain for each in declared],
        "allergens_complete": [each and each.complete for each in declared],
    }


def _photos(job: Job, table: Table) -> Columns:
    """Photos are files in or below the CSV file's folder. No address is ever fetched."""
    if "image" not in table.cells:
        return {}
    table.problems.check()  # before the slow part
    folder = job.path.parent.resolve()
    skipped = []

    def store(cell: str) -> list[str] | None:
        path = Path(folder, cell.replace("\\", "/"))
        try:
            if "://" in cell or not (path.is_file() and path.resolve().is_relative_to(folder)):
                skipped.append(cell)
                return None
            with path.open("rb") as file:
                photos = renditions(file)
        except OSError as error:
            raise ValueError(f"it cannot be read: {error.strerror}") from error
        return [photo.name if job.dry_run else photo.store() for photo in photos]

    names = table.optional("image", store)
    if skipped:
        note = f"Photos skipped, as they are not in the CSV file's folder: {len(skipped):,}"
        job.report.notes.append(f"{note}, such as {min(skipped)[:100]}.")
    return {
        "photo": [each and each[0] for each in names],
        "thumbnail": [each and each[1] for each in names],
    }
