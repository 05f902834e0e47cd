import csv
import io
from datetime import date
from decimal import Decimal

import pytest
from django.db import transaction
from hypothesis import given
from hypothesis import strategies as st

from shop.accounts.models import Household
from shop.catalogue.models import Category, Product
from shop.core.formulas import escape, unescape
from shop.core.models import Revision
from shop.imports.exports import CHUNK_SIZE, run_export
from shop.orders.models import OPEN, Order, Status
from tests import factories
from tests.shop.fulfilment.work import deliver, due_order, pick

THINGS = ("products", "customers", "orders", "promotions")
PRODUCT_FIELDS = [
    *(f.name for f in Product._meta.concrete_fields if f.editable and not f.is_relation),
    *("brand__name", "category__name", "category__emoji", "category__parent__emoji"),
    *("category__holds", "category__sensitive", "category__parent__holds"),
]


def fill_shop():
    household = factories.user().household
    factories.address(household, phone="+44 20 7946 0000", street='1 "Old" Lane; rear')
    moved = Household.objects.create(reference="007", name="=Flat 2", email="flat@example.com")
    for phone in ("", "0123"):
        factories.address(moved, recipient="@home", postcode="01067", phone=phone)
    Household.objects.create(reference="-1")
    milk = factories.product(
        "=1+1",
        sku="00123",
        aisle="Dairy > Milk",
        maker="@home",
        stock=10,
        tax_rate=Decimal("8.875"),
        labels=["Organic", "Local"],
        attributes={"Fat": "-1%"},
        contains=["milk"],
        may_contain=["soy"],
        holds=["meat", "dairy"],
        sensitive="none",
        description='Says "moo",\ntwice; loudly',
    )
    ham = factories.product(
        "Jamón", sku="-A 1", aisle="Deli", maker="B, C", sold_by="lb", portion=50
    )
    factories.product("'=free", 0, allergens_complete=True, min_age=18, barcode="0042")
    factories.product("Gone", on_sale=False, stock=0, tax_rate=0)
    Category.objects.filter(name="Dairy").update(emoji="🧀", holds=["dairy", "eggs"])
    Category.objects.filter(name="Deli").update(holds=["none"], sensitive="alcohol")
    deliver(factories.order(household, {milk: 2, ham: 500}))
    factories.past_order(household, date(2024, 3, 4), {milk: 1})
    factories.promotion("n_for_price", [milk, ham], buy=2, amount=500, paused=True, name="+1")
    factories.promotion(
        categories=[milk.category, ham.category], brands=[milk.brand, ham.brand], percent=10
    )
    factories.promotion("free_delivery", code="SHIP", min_spend=5000, last_day=date(2027, 3, 4))


def catalogue():
    return [row | {"id": None} for row in Product.objects.order_by("pk").values(*PRODUCT_FIELDS)]


@pytest.mark.parametrize("things", THINGS)
def test_export_then_import_changes_nothing(load, export, things):
    fill_shop()
    factories.product("Two  spaces", description="typed\r\nin a form")
    before = list(Revision.objects.order_by("pk").values())
    assert "0 added, 0 changed" in load(things, export(things))
    assert list(Revision.objects.order_by("pk").values()) == before


def test_exports_rebuild_the_shop_in_an_empty_one(load, export):
    with transaction.atomic():
        fill_shop()
        files, products = {things: export(things) for things in THINGS}, catalogue()
        transaction.set_rollback(True)
    for things, content in files.items():
        assert "0 changed, 0 unchanged" in load(things, content)
    assert catalogue() == products
    assert {things: export(things) for things in THINGS} == files


@pytest.mark.parametrize("things", THINGS)
def test_the_export_of_an_empty_shop_can_be_imported(load, export, things):
    assert "0 added" in load(things, export(things))


@pytest.mark.parametrize("things", THINGS)
def test_no_exported_cell_is_a_formula(export, things):
    fill_shop()
    cells = [cell for row in csv.reader(io.StringIO(export(things))) for cell in row]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]


@given(st.text("'=+-@\" a1"))
def test_escaping_can_be_undone(text):
    assert unescape(escape(text)) == text


def test_markup_in_a_name_stays_text(load, export, client):
    load("products", "sku,name,price\nA,<b>x</b>,1\n")
    page = client.get(Product.objects.get().get_absolute_url()).text
    assert "&lt;b&gt;x&lt;/b&gt;" in page
    assert "<b>x</b>" not in page
    assert "A,<b>x</b>,1.00" in export("products")


@pytest.mark.parametrize("status", [*OPEN, Status.FAILED, Status.CANCELLED])
def test_orders_that_were_not_handed_over_are_left_out(export, status):
    fill_shop()
    Order.objects.update(status=status)
    assert export("orders") == "household,order,date,sku,quantity,price\n"


def test_an_order_is_exported_as_it_was_supplied(load, export, household):
    ham = factories.product("Ham", 800, sku="HAM", sold_by="weight")
    brie, feta = factories.product("Brie", 300), factories.product("Feta", 250, sku="FETA")
    order = pick(due_order(household, {ham: 500, brie: 2}), ham, 540)
    deliver(pick(order, brie, 0, instead=feta, of=1))
    rows = list(csv.reader(io.StringIO(export("orders"))))
    assert [row[3:] for row in rows[1:]] == [["HAM", "540", "8.00"], ["FETA", "1", "2.50"]]
    assert "0 added, 0 changed, 1 unchanged" in load("orders", export("orders"))


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("plain", "plain"),
        ("=1+1", "'=1+1"),
        (" @A1", "' @A1"),
        ("a,b", '"a,b"'),
        ('6"', '"6"""'),
        ("a\nb", '"a\nb"'),
    ],
)
def test_one_odd_cell_among_thousands_is_guarded_and_quoted(db, text, written):
    rows, output = [("a", "")] * CHUNK_SIZE + [("b", text)], io.StringIO()
    run_export(lambda: iter(rows), output)
    assert output.getvalue() == "a,\n" * CHUNK_SIZE + f"b,{written}\n"
