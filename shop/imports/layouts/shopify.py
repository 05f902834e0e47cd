"""Shopify's exports of products, customers and orders, under their old and new headings."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _

from shop.core.current import current_shop
from shop.imports.layouts import webshop
from shop.imports.layouts.keys import derived_reference, derived_sku, note_derived
from shop.imports.layouts.layout import Foreign, Row
from shop.imports.problems import FileError
from shop.imports.report import Report

NAME = "Shopify"
OPTIONS = ("option1", "option2", "option3")
NO_OPTION = "Default Title"
NO = ("false", "no")
# The levels of Shopify's taxonomy that all of a grocer's food shares.
FOOD = re.compile(r"^Food, Beverages & Tobacco > (?:Food Items > )?")


def _products(rows: Iterable[Row], report: Report) -> Iterator[Row]:
    """A product's first row says what its variants share. Each variant becomes a product."""
    heads: dict[str, Row] = {}
    variants, gift_cards = [], set()
    for row in rows:
        row["handle"] = row["handle"] or derived_sku(row["name"])
        row["sku"] = _text(row["sku"])
        if row["name"]:
            heads.setdefault(row["handle"], row)
        if row["price"] or row["sku"] or row["option1_value"]:  # the others only add an image
            variants.append(row)
    uses = Counter(row["sku"] for row in variants)
    derived, compared = [], []
    for row in variants:
        head = heads.get(row["handle"], row)
        if head["gift_card"].lower() in ("true", "yes"):
            gift_cards.add(head["name"])
            continue
        product = _variant(head, row)
        # Shopify lets variants share a SKU.
        if not row["sku"] or uses[row["sku"]] > 1:
            values = (value for _option, value in _options(head, row))
            product["sku"] = derived_sku(row["sku"], row["handle"], *values)
            derived.append(product["sku"])
        if webshop.is_nonzero(row["compare_at"]) and row["compare_at"] != row["price"]:
            compared.append(product["sku"])
        yield product
    note_derived(report, derived)
    report.note(_("Gift cards left out"), gift_cards)
    report.note(_("At their sale price, with no saving claimed on the compare-at price"), compared)


def _options(head: Row, row: Row) -> list[tuple[str, str]]:
    pairs = ((head[f"{each}_name"], row[f"{each}_value"]) for each in OPTIONS)
    return [(name, value) for name, value in pairs if value not in ("", NO_OPTION)]


def _variant(head: Row, row: Row) -> Row:
    options = _options(head, row)
    cells = webshop.option_cells(options)
    told_apart = " / ".join(value for _option, value in options if value != cells.get("size"))
    if "size" not in cells and webshop.is_nonzero(row["measure"]):
        cells["size"] = f"{re.sub(r'[.]0+$', '', row['measure'])} {row['measure_unit'].lower()}"
    category = "" if head["category"] == "Uncategorized" else FOOD.sub("", head["category"])
    tracked = row["tracker"] and row["oversell"].lower() not in ("continue", "true", "yes")
    published = head["status"].lower() in ("", "active") and head["published"].lower() not in NO
    says_so = head["status"] or head["published"]
    cells |= {
        "sku": row["sku"],
        "name": head["name"] and " - ".join(filter(None, [head["name"], told_apart])),
        "price": row["price"],
        "sale_price": "",  # the price is what is charged, so no earlier sale may lower it
        "category": category or head["product_type"],
        "brand": head["brand"],
        "stock": webshop.on_hand(row["stock"]) if tracked else "",
        "tax_rate": "0" if row["taxable"].lower() in NO else "",
        "on_sale": says_so and webshop.on_sale(published, row["price"]),
        "barcode": _text(re.split(r"[;,] ?(?=\d{8})", row["barcode"])[0]),
        "description": webshop.plain_text(head["description"]),
        "ingredients": webshop.plain_text(head["ingredients"]),
        "image": row["variant_image"] or head["image"],
    }
    return Row(row.number, cells)


def _customers(rows: Iterable[Row], report: Report) -> Iterator[Row]:
    for row in rows:
        phone = _text(row["phone"] or row["address_phone"])
        unmailed = _by_phone(phone) or (row["id"] and f"shopify-{_text(row['id'])}")
        name = f"{row['first_name']} {row['last_name']}".strip()
        cells = {
            "household": "" if row["email"] else unmailed or (name and derived_reference(name)),
            "email": row["email"],
            "name": name,
            "street": ", ".join(filter(None, [row["street"], row["street2"]])),
            "city": row["city"],
            "postcode": _text(row["postcode"]),
            "phone": _text(row["address_phone"]) or phone,
        }
        yield Row(row.number, cells)


def _orders(rows: Iterable[Row], report: Report) -> Iterator[Row]:
    """An order's first row says what its lines share."""
    heads: dict[str, Row] = {}
    undone, nameless, refunded = set(), set(), set()
    currency = current_shop().currency
    for row in rows:
        head = heads.setdefault(row["order"], row)
        household = "" if head["email"] else _by_phone(head["phone"] or head["billing_phone"])
        if head["currency"] not in ("", currency):
            raise FileError(
                _(
                    "Row %(row)s, column Currency: %(given)s is not the shop's currency, "
                    "%(currency)s. Set that first, in the shop's settings."
                )
                % {"row": head.number, "given": head["currency"][:10], "currency": currency}
            )
        if head["cancelled"] or head["paid"].lower() in ("refunded", "voided", "expired"):
            undone.add(row["order"])
        elif not (household or head["email"]):
            nameless.add(row["order"])
        elif row["quantity"] != "0":
            cells = {name: row[name] for name in ("order", "quantity", "price", "product")}
            cells |= {"household": household, "email": head["email"], "date": head["date"]}
            if "order_discount" in row:
                cells |= {name: head[name] for name in ("order_discount", "subtotal")}
                cells["line_discount"] = row["line_discount"]
            if head["paid"].lower() == "partially_refunded":
                refunded.add(row["order"])
            yield Row(row.number, cells | {"sku": _text(row["sku"])})
    report.note(_("Cancelled and refunded orders left out"), undone)
    report.note(_("Orders left out, as no email address or phone says whose they are"), nameless)
    report.note(
        _("Partly refunded orders kept whole, as the export does not say which goods"), refunded
    )


def _by_phone(phone: str) -> str:
    digits = re.sub(r"\D", "", phone)
    return digits and derived_reference(digits)


def _text(cell: str) -> str:
    """Shopify puts an apostrophe before digits that a spreadsheet is to keep as they are."""
    return cell.removeprefix("'")


PRODUCTS = Foreign(
    NAME,
    {
        "handle": ["handle", "url_handle"],
        "name": ["title"],
        "description": ["body_html", "description"],
        "brand": ["vendor"],
        "category": ["product_category"],
        "product_type": ["type", "custom_product_type"],
        "published": ["published", "published_on_online_store"],
        "status": ["status"],
        **{f"{each}_{part}": [f"{each}_{part}"] for each in OPTIONS for part in ("name", "value")},
        "sku": ["variant_sku", "sku"],
        "price": ["variant_price", "price"],
        "compare_at": ["variant_compare_at_price", "compare_at_price"],
        "tracker": ["variant_inventory_tracker", "inventory_tracker"],
        "stock": ["variant_inventory_qty", "inventory_quantity"],
        "oversell": ["variant_inventory_policy", "continue_selling_when_out_of_stock"],
        "taxable": ["variant_taxable", "charge_tax"],
        "measure": ["unit_price_total_measure"],
        "measure_unit": ["unit_price_total_measure_unit"],
        "barcode": ["variant_barcode", "variant_barcodes", "barcode", "barcodes"],
        "image": ["image_src", "product_image_url"],
        "variant_image": ["variant_image", "variant_image_url"],
        "gift_card": ["gift_card"],
        "ingredients": ["ingredients_product_metafields_custom_ingredients"],
    },
    marks=["handle", "name", "price"],
    convert=_products,
    hallmarks=["variant_price", "url_handle"],
)
CUSTOMERS = Foreign(
    NAME,
    {
        "id": ["customer_id"],
        **{name: [name] for name in ("first_name", "last_name", "email", "phone")},
        "street": ["default_address_address1", "address1"],
        "street2": ["default_address_address2", "address2"],
        "city": ["default_address_city", "city"],
        "postcode": ["default_address_zip", "zip"],
        "address_phone": ["default_address_phone"],
    },
    marks=["first_name", "last_name", "email", "street", "postcode"],
    convert=_customers,
    hallmarks=["default_address_zip", "accepts_marketing", "accepts_email_marketing"],
)
ORDERS = Foreign(
    NAME,
    {
        "order": ["name"],
        **{name: [name] for name in ("email", "phone", "billing_phone", "currency")},
        "date": ["created_at"],
        "paid": ["financial_status"],
        "cancelled": ["cancelled_at", "canceled_at"],
        "sku": ["lineitem_sku"],
        "product": ["lineitem_name"],
        "quantity": ["lineitem_quantity"],
        "price": ["lineitem_price"],
        "subtotal": ["subtotal"],
        "order_discount": ["discount_amount"],
        "line_discount": ["lineitem_discount"],
    },
    marks=["order", "date", "product", "quantity"],
    convert=_orders,
)
