from datetime import date

import pytest
from django.utils import timezone

from shop.catalogue.models import Product
from shop.imports.job import Job, run_import
from shop.imports.products import import_products
from shop.promotions.models import Promotion
from tests.shop.imports.files import table


def row(number, kind, name, price="", **more):
    cells = {"ID": number, "Type": kind, "SKU": "", "Name": name, "Published": "1"}
    cells |= {"In stock?": "1", "Weight (kg)": "2", "Regular price": price}
    return cells | {name.replace("_", " "): value for name, value in more.items()}


def attribute(number, name, values, visible=""):
    parts = {"name": name, "value(s)": values, "visible": visible}
    return {f"Attribute {number} {part}": value for part, value in parts.items()}


CHEESE = row(
    1,
    "variable",
    "Cheese",
    Categories=r"Deli, Deli > Cheese\, hard &amp; soft",
    Description=r"<p>Aged.</p>\nKeep cool.",
    Images="https://example.com/a/cheese.jpg, https://example.com/a/back.jpg",
)
CHEESE |= attribute(1, "Weight", "200 g, 400 g", "1") | attribute(2, "Supplier", "Secret", "0")
FILE = table(
    row(2, "variation", "Cheese - 200 g", "3", Parent="id:1", Stock="5")
    | attribute(1, "Weight", "200 g"),
    CHEESE,
    row(3, "simple", "Bread", "2.50", SKU="BREAD", Sale_price="2"),
    row(4, "simple", "Draft", "1", Published="'-1"),
    row(5, "simple", "Sold out", "1") | {"In stock?": "0"},
    row(6, "simple", "Unpriced"),
    row(7, "grouped", "Hamper"),
    row(8, "external", "Elsewhere", "9"),
)


def sale(last_day):
    dates = {"Date_sale_price_starts": "2020-01-01 0:00:00", "Date_sale_price_ends": last_day}
    return table(row(3, "simple", "Bread", "2.50", SKU="BREAD", Sale_price="2", **dates))


def test_simple_products_and_variations_are_loaded(load):
    assert "Grouped and external products left out: 2" in load("products", FILE)
    assert set(Product.objects.values_list("sku", "price", "on_sale", "stock")) == {
        ("wc-2", 300, True, 5),
        ("BREAD", 200, True, None),
        ("wc-4", 100, False, None),
        ("wc-5", 100, False, None),
        ("wc-6", 0, False, None),
    }
    assert "0 added, 0 changed" in load("products", FILE)


def test_a_variation_has_what_its_parent_showed_and_nothing_that_it_hid(load):
    load("products", FILE)
    cheese = Product.objects.get(sku="wc-2")
    assert (str(cheese.category), cheese.size) == ("Deli > Cheese, hard & soft", "200 g")
    assert (cheese.description, cheese.photo_name) == ("Aged.\nKeep cool.", "cheese.jpg")
    assert cheese.attributes == {}


def test_a_sale_with_dates_becomes_a_promotion(load):
    content = sale("2999-01-31 23:59:59")
    load("products", content, "--dry-run")
    assert not Product.objects.exists()
    load("products", content)
    load("products", content)
    promotion = Promotion.objects.get(paused=False)
    assert (promotion.kind, promotion.amount, promotion.last_day) == (
        "fixed_price",
        200,
        date(2999, 1, 31),
    )
    assert promotion.products.get().price == 250


def test_a_later_export_moves_a_sale_and_leaves_no_second_one_running(load):
    load("products", sale("2999-01-31"))
    assert "now paused: 1" in load("products", sale("2998-01-31").replace("Bread", "Rye bread"))
    assert Promotion.objects.get(paused=False).last_day == date(2998, 1, 31)


def test_a_sale_that_is_over_is_left_out(load):
    load("products", sale("2020-01-31 23:59:59"))
    assert (Product.objects.get().price, Promotion.objects.count()) == (250, 0)


@pytest.mark.django_db
def test_a_product_file_gives_nobody_the_power_to_make_promotions(user):
    report = run_import(import_products, Job(sale("2999-01-31").encode(), timezone.now(), by=user))
    assert "you may not change promotions" in report.notes[-1]
    assert not Promotion.objects.exists()
