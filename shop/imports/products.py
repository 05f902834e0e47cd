"""Adds and updates products by SKU. A blank cell, or a missing column, erases nothing.

It follows the rules of `save_products`, but works on plain values and writes by COPY, which for a
whole catalogue is several times faster than model instances.
"""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from shop.catalogue.models import MAX_TYPE_NAME, Category, Product, SoldBy
from shop.catalogue.services import (
    Values,
    changes_listing,
    lock_catalogue,
    record_prices,
    save_category,
    stamp_listings,
)
from shop.catalogue.type_directory import TypeDirectory
from shop.core.locks import locking
from shop.imports import bulk
from shop.imports.directory import Brands, Categories
from shop.imports.job import COMPARED, READ, Job
from shop.imports.pack_sizes import size_in_name
from shop.imports.product_columns import LAYOUT, Columns, read_category_settings, read_columns
from shop.imports.product_report import Edit, describe
from shop.imports.reading import cells
from shop.imports.reading.table import Table
from shop.imports.sales import hold_sales, import_sales, read_sales

COLLECTIONS = frozenset({"attributes", "contains", "holds", "labels", "may_contain"})
ALWAYS_READ = ("id", "sku", "name", "size", "sold_by", "on_sale", "recalled", "revision")


def import_products(job: Job) -> None:
    table = job.read(LAYOUT)
    skus = table.required("sku", cells.identifier(64))
    paths = table.optional("category", cells.category_path)
    settings = read_category_settings(table)
    brands = table.optional("brand", cells.line(100))
    types = table.optional("type", cells.line(MAX_TYPE_NAME))
    sales = read_sales(job, table)
    columns = read_columns(job, table)
    table.problems.check()

    lock_catalogue()
    hold_sales(job, sales)
    categories = Categories()
    ids = {path: categories.ensure(path or ()) for path in dict.fromkeys(paths)}
    columns["category_id"] = [ids[path] for path in paths]
    columns["brand_id"] = Brands().ensure(brands)
    type_ids = TypeDirectory().named(filter(None, types))
    columns["type_id"] = [type_ids[name] if name else None for name in types]
    _set_categories(job, categories, columns["category_id"], settings)

    new, edits = _compare(job, table, skus, columns)
    table.problems.check()
    added = list(new.values())
    describe(job.report, added, edits)
    if not job.dry_run:
        stamp_listings(added, [changes for _old, changes in edits if changes_listing(changes)])
        _add(job, added)
        _edit(job, edits)
    import_sales(job, sales)


def import_stock(job: Job) -> None:
    """As `import_products`, for rows that must all be of known products."""
    table = job.read(LAYOUT)
    skus = table.distinct("sku")
    known = Product.objects.filter(sku__in=bulk.among(skus))
    unknown = skus - set(known.values_list("sku", flat=True))
    for index, sku in enumerate(table.column("sku")):
        if sku in unknown:
            table.refuse(index, "sku", _("there is no product %r") % sku[:64])
    table.problems.check()
    import_products(job)


def _set_categories(
    job: Job, categories: Categories, ids: Sequence[int | None], settings: Columns
) -> None:
    changed: set[Category] = set()
    for field, values in settings.items():
        given = {pk: each for pk, each in zip(ids, values, strict=True) if pk and each}
        changed |= categories.set_levels(field, given)
    job.report.besides += len(changed)
    job.report.note(
        _("Categories given an emoji or a diet setting"), [each.name for each in changed]
    )
    if not job.dry_run:
        for category in changed:
            save_category(category)


def _compare(
    job: Job, table: Table, skus: Sequence[str], columns: Columns
) -> tuple[dict[int, Values], list[Edit]]:
    """The new products, by their row's index, and the edits to the others."""
    known = _stored(job, skus, {*ALWAYS_READ, *columns})
    new, edits = {}, []
    unpriced, recalled, dormant, sized = [], [], [], []
    for index in job.track(table.first_of_each("sku", skus), READ, COMPARED):
        values = {name: each[index] for name, each in columns.items() if each[index] is not None}
        if values.get("price") == 0 and "on_sale" not in values:
            values["on_sale"] = False
            unpriced.append(skus[index])
        stored = known.get(skus[index])
        if stored and stored["recalled"] and values.pop("on_sale", False):
            recalled.append(skus[index])
        if (size := _size_from_name(stored, values)) is not None:
            values["size"] = size
            if size:
                sized.append(values["name"])
        if stored is None:
            new[index] = values | {"sku": skus[index]}
        elif changes := _changes(stored, values):
            _check_edit(table, index, stored, changes)
            edits.append((stored, changes))
            if "price" in changes and not (
                stored["price"] or stored["on_sale"] or "on_sale" in values
            ):
                dormant.append(skus[index])
        else:
            job.report.unchanged += 1
    _check_new(table, new, known)
    job.report.note(_("Priced at 0, and so not on sale"), unpriced)
    job.report.note(_("Recalled, and so staying off sale"), recalled)
    job.report.note(_("Priced now, but off sale until a column on_sale says yes"), dormant)
    job.report.note(_("Sizes read from the name"), sized)
    return new, edits


def _size_from_name(stored: Values | None, values: Values) -> str | None:
    """For a new name that comes without a size. A size that the old name gave follows it."""
    if "size" in values or "name" not in values:
        return None
    if stored and _same(stored["name"], values["name"]):
        return None
    if stored and stored["size"] not in ("", size_in_name(stored["name"])):
        return None
    sold_by = values.get("sold_by", stored["sold_by"] if stored else SoldBy.PIECE)
    size = size_in_name(values["name"]) if sold_by == SoldBy.PIECE else ""
    return size if stored else size or None


def _stored(job: Job, skus: Sequence[str], fields: Iterable[str]) -> dict[str, Values]:
    products: QuerySet[Product] = Product.objects.filter(sku__in=bulk.among(skus))
    if not job.dry_run:  # a preview must not hold up the checkout
        products = locking(products)
    return {row["sku"]: row for row in products.values(*fields)}


def _changes(stored: Values, values: Values) -> Values:
    if "attributes" in values:
        values = values | {"attributes": stored["attributes"] | values["attributes"]}
    return {name: value for name, value in values.items() if not _same(stored[name], value)}


def _same(stored: object, value: object) -> bool:
    # Text that was typed into a form can have spacing that no file keeps.
    return stored == value or (isinstance(stored, str) and cells.tidy(stored) == value)


def _check_edit(table: Table, index: int, stored: Values, changes: Values) -> None:
    if "sold_by" in changes:
        product = Product(pk=stored["id"], sold_by=stored["sold_by"])
        if not product.can_be_sold_by(changes["sold_by"]):
            cause = (
                _("orders count this product by %s; use a new SKU") % product.get_sold_by_display()
            )
            table.refuse(index, "sold_by", cause)


def _check_new(table: Table, new: Mapping[int, Values], listed: Collection[str]) -> None:
    """A SKU that a spreadsheet has reformatted would add its product a second time."""
    stored = Product.objects.values_list("sku", "name") if new else ()
    twins = {(cells.loose(sku), name): sku for sku, name in stored if sku not in listed}
    for index, values in new.items():
        sku = values["sku"]
        for name in ("name", "price"):
            if name not in values:
                table.refuse(
                    index,
                    name,
                    _("%(sku)s is a new product, so it needs a %(name)s")
                    % {"sku": sku, "name": name},
                )
        if twins and (twin := twins.get((cells.loose(sku), values.get("name", "")))):
            cause = _("the shop has this product as %s; write it so, in a column of text") % twin
            table.refuse(index, "sku", cause)


def _add(job: Job, new: Sequence[Values]) -> None:
    if new:
        blank = {
            field.attname: field.get_default()
            for field in Product._meta.concrete_fields
            if not field.primary_key and (field.has_default() or not field.has_db_default())
        }
        rows = (_row(blank | each, blank) for each in job.track(new, COMPARED, 1))
        bulk.insert(Product, list(blank), rows)


def _edit(job: Job, edits: Sequence[Edit]) -> None:
    if edits:
        fields = sorted({name for _old, changes in edits for name in changes})
        bulk.update(Product, fields, (_row(old | new, ["id", *fields]) for old, new in edits))
        prices = ((old["id"], old["price"], new["price"]) for old, new in edits if "price" in new)
        record_prices(prices, job.now)


def _row(values: Values, fields: Iterable[str]) -> list[object]:
    for name in values.keys() & COLLECTIONS:
        if not values[name]:
            values[name] = "{}"  # as text, which is several times quicker to write
        elif name == "attributes":
            values[name] = json.dumps(values[name])
    return [values[name] for name in fields]
