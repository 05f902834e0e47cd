from datetime import date

import pytest
from django.utils import timezone

from shop.catalogue.models import Product
from shop.imports.job import Job, run_import
from shop.imports.products import import_products
from shop.promotions.history import Editor
from shop.promotions.models import Promotion, Via
from shop.promotions.services import end_promotions
from tests import factories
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


ENDS = "as this export no longer has them: 1"


def running():
    return Promotion.objects.running(timezone.now())


def bread(**more):
    return table(row(3, "simple", "Bread", "2.50", SKU="BREAD", **more))


def sale(last_day, price="2"):
    dates = {"Date_sale_price_starts": "2020-01-01 0:00:00", "Date_sale_price_ends": last_day}
    return bread(Sale_price=price, **dates)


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
    promotion = Promotion.objects.get()
    assert (promotion.kind, promotion.amount, promotion.last_day) == (
        "fixed_price",
        200,
        date(2999, 1, 31),
    )
    assert promotion.products.get().price == 250


def test_a_later_export_moves_a_sale_and_leaves_no_second_one_running(load):
    load("products", sale("2999-01-31"))
    assert ENDS in load("products", sale("2998-01-31").replace("Bread", "Rye bread"))
    assert running().get().last_day == date(2998, 1, 31)


@pytest.mark.parametrize(
    ("later", "price"),
    [
        (bread(Sale_price=""), 250),
        (bread(Sale_price="2.20"), 220),
        (sale("2020-01-31"), 250),
        ("Handle,Title,Variant SKU,Variant Price\nbread,Bread,BREAD,2.50\n", 250),
    ],
    ids=["dropped", "undated", "over", "shopify"],
)
def test_a_sale_ends_when_a_later_export_has_its_product_without_it(load, later, price):
    load("products", sale("2999-01-31"))
    assert ENDS in load("products", later, "--dry-run")
    assert running().exists()
    assert ENDS in load("products", later)
    assert (running().exists(), Product.objects.get().price) == (False, price)
    assert ENDS not in load("products", later)


def test_a_file_that_says_nothing_of_the_product_or_of_sales_ends_none(load):
    load("products", sale("2999-01-31"))
    load("products", table(row(4, "simple", "Jam", "3", Sale_price="")))
    load("products", bread())
    load("products", "sku,price\nBREAD,2.60\n")
    assert running().exists()


def test_only_a_sale_that_an_import_made_for_that_product_alone_is_ended(load):
    load("products", sale("2999-01-31"))
    widened, loaf = Promotion.objects.get(), Product.objects.get()
    widened.products.add(factories.product())
    namesake = factories.promotion("fixed_price", [loaf], name=widened.name, amount=100)
    namesake.changes.update(via=Via.FORM)
    load("promotions", "name,kind,skus,value\nSale: BREAD,fixed_price,BREAD,1.50\n")
    load("products", bread(Sale_price=""))
    assert running().count() == 3


def test_a_sale_that_comes_back_runs_again_and_can_be_exported(load, export):
    for content in (sale("2999-01-31"), bread(Sale_price=""), sale("2999-01-31")):
        load("products", content)
    assert running().get().name == "Sale: Bread (BREAD) until 2999-01-31 (2)"
    assert "0 added, 0 changed" in load("promotions", export("promotions"))


def test_a_sale_that_orders_have_used_can_get_another_price(load):
    load("products", sale("2999-01-31"))
    Promotion.objects.update(times_used=1)
    load("products", sale("2999-01-31", price="1.80"))
    assert running().get().amount == 180


def test_a_sale_that_staff_ended_stays_ended(load):
    load("products", sale("2999-01-31"))
    end_promotions([running().get().pk], Editor(None, Via.ACTION), timezone.now())
    load("products", sale("2999-01-31"))
    assert not running().exists()


def test_a_sale_price_of_nothing_is_refused_under_its_heading(refusal):
    assert "Row 2, column Sale price" in refusal("products", sale("2999-01-31", price="0"))


def test_a_sale_that_is_over_is_left_out(load):
    load("products", sale("2020-01-31 23:59:59"))
    assert (Product.objects.get().price, Promotion.objects.count()) == (250, 0)


@pytest.mark.django_db
def test_a_product_file_gives_nobody_the_power_to_make_promotions(user):
    report = run_import(import_products, Job(sale("2999-01-31").encode(), timezone.now(), by=user))
    assert "you may not change promotions" in report.notes[-1]
    assert not Promotion.objects.exists()
