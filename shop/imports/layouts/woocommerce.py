"""WooCommerce's export of products."""

import re
from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _

from shop.catalogue.models import PATH_SEPARATOR
from shop.imports.layouts import webshop
from shop.imports.layouts.keys import derived_sku, note_derived
from shop.imports.layouts.layout import Foreign, Row
from shop.imports.report import Report

ATTRIBUTES = [f"attribute_{number}" for number in range(1, 31)]
YES = ("1", "yes", "true")


def _products(rows: Iterable[Row], report: Report) -> Iterator[Row]:
    """Each simple product and each variation becomes a product."""
    rows = list(rows)
    parents = {key: row for row in rows for key in (row["sku"], f"id:{row['id']}") if key}
    derived, unsold, reduced, shared = [], [], [], []
    for row in rows:
        types = set(_list(row["product_type"].lower()))
        if types & {"grouped", "external"}:
            unsold.append(row["name"])
        if types & {"grouped", "external", "variable"}:
            continue
        parent = parents.get(row["parent"], row)
        product = _product(parent, row)
        if not row["sku"]:
            product["sku"] = derived_sku(f"wc {row['id']}" if row["id"] else row["name"])
            derived.append(product["sku"])
        if "sale_price" in row:
            product["sale_price"] = ""  # unlike a missing column, it ends an earlier sale
        if row["sale_price"] and (row["sale_first_day"] or row["sale_last_day"]):
            product |= {name: row[name] for name in row if name.startswith("sale_")}
        elif row["sale_price"]:
            product["price"] = row["sale_price"]
            reduced.append(product["sku"])
        if row["stock"] == "parent":
            shared.append(product["sku"])
        yield product
    note_derived(report, derived)
    report.note(_("Grouped and external products left out"), unsold)
    report.note(_("At their sale price, with no saving claimed on the regular price"), reduced)
    report.note(_("Not tracked, as they share their stock with other variations"), shared)


def _product(parent: Row, row: Row) -> Row:
    def inherited(name: str) -> str:
        return row[name] or parent[name]

    tracked = row["stock"] != "parent" and row["backorders"].lower() not in (*YES, "notify")
    stock = webshop.on_hand(row["stock"]) if tracked else ""
    listed = all(each["published"].lower() in YES for each in (parent, row))
    # Without a figure, nothing else would stop a sold-out product from being sold.
    sold_out = row["in_stock"].lower() in ("0", "no", "false") and not stock
    published = listed and parent["visibility"] != "hidden" and not sold_out
    paths = [path for path in _list(inherited("category")) if path != "Uncategorized"]
    texts = (inherited(name).replace("\\n", "\n") for name in ("summary", "description"))
    tax_class = (parent if row["tax_class"] == "parent" else row)["tax_class"]
    untaxed = inherited("tax_status") in ("none", "shipping") or tax_class == "zero-rate"
    cells = webshop.option_cells(_attributes(parent, row)) | {
        "sku": row["sku"],
        "name": " ".join(webshop.plain_text(row["name"]).split()),
        "price": row["price"] or "0",
        "category": max(paths, key=lambda path: path.count(PATH_SEPARATOR), default=""),
        "brand": next(iter(_list(inherited("brand"))), ""),
        "stock": stock,
        "tax_rate": "0" if untaxed else "",
        "on_sale": webshop.on_sale(published, row["price"]),
        "barcode": row["barcode"],
        "description": webshop.plain_text("\n".join(dict.fromkeys(texts))),
        "image": inherited("image").split(", ")[0],
    }
    return Row(row.number, cells)


def _attributes(parent: Row, row: Row) -> Iterable[tuple[str, str]]:
    """Those that have one value and that shoppers could see."""
    found = {}
    for each in (parent, row):
        for prefix in ATTRIBUTES:
            values = each[f"{prefix}_value"] and _list(each[f"{prefix}_value"])
            if len(values) == 1 and each[f"{prefix}_visible"] != "0":
                found[each[f"{prefix}_name"]] = values[0]
    return found.items()


def _list(cell: str) -> list[str]:
    """A comma within an item has a backslash before it."""
    parts = (part.replace("\\,", ",") for part in re.split(r"(?<!\\),", cell))
    return list(filter(None, map(webshop.plain_text, parts)))


PRODUCTS = Foreign(
    "WooCommerce",
    {
        **{name: [name] for name in ("id", "sku", "name", "published", "description", "parent")},
        **{name: [name] for name in ("tax_status", "tax_class", "in_stock", "stock", "sale_price")},
        "product_type": ["type"],
        "visibility": ["visibility_in_catalog", "visibility_in_catalogue"],
        "summary": ["short_description"],
        "sale_first_day": ["date_sale_price_starts"],
        "sale_last_day": ["date_sale_price_ends"],
        "backorders": ["backorders_allowed"],
        "price": ["regular_price"],
        "category": ["categories"],
        "brand": ["brands"],
        "barcode": ["gtin_upc_ean_or_isbn"],
        "image": ["images"],
        **{f"{each}_name": [f"{each}_name"] for each in ATTRIBUTES},
        **{f"{each}_value": [f"{each}_value_s"] for each in ATTRIBUTES},
        **{f"{each}_visible": [f"{each}_visible"] for each in ATTRIBUTES},
    },
    marks=["product_type", "name", "published", "price"],
    convert=_products,
)
