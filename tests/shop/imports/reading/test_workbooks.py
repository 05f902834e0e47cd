import sys
from datetime import date, datetime

import pytest

from shop.catalogue.models import Product
from shop.imports.reading import sheets
from shop.orders.models import Order
from tests import factories
from tests.shop.imports.files import archive, workbook

HEADER = ["sku", "name", "price"]
MILK = [HEADER, ["A", "Milk", 1]]


def test_numbers_in_a_workbook_read_as_they_are_shown(load):
    rows = [
        ["Prices"],
        [],
        [*HEADER, "barcode", "stock", "on_sale", "tax_rate"],
        ["00123", 'Milk, "whole"', 1.1 * 3, 4006381333931.0, 10.0, True, 7],
        [456.0, " Ham", "2.40", None, None, False, "0.5%"],
    ]
    load("products", workbook(Sheet1=rows))
    fields = ("sku", "name", "price", "barcode", "stock", "on_sale", "tax_rate")
    assert list(Product.objects.order_by("pk").values_list(*fields)) == [
        ("00123", 'Milk, "whole"', 330, "4006381333931", 10, True, 7),
        ("456", "Ham", 240, "", None, False, 0.5),
    ]


def test_dates_in_a_workbook_need_no_order(load):
    factories.product(sku="A")
    days = [date(2024, 4, 3), datetime(2024, 5, 6, 23, 30)]  # noqa: DTZ001
    rows = [["h", number, day, "A", 1] for number, day in enumerate(days)]
    load("orders", workbook(Sheet1=[["household", "order", "date", "sku", "quantity"], *rows]))
    assert [order.day for order in Order.objects.order_by("day")] == [days[0], days[1].date()]


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("tax_rate", 0.07, "Row 3, column tax_rate: 0.07 could be 0.07% or 7%"),
        ("barcode", 123456789012345678.0, "Row 3, column barcode: a spreadsheet has rounded"),
        ("stock", float("nan"), "Row 3, column stock: #N/A stands for a missing value"),
    ],
)
def test_what_a_workbook_has_lost_is_refused(refusal, column, value, message):
    content = workbook(Sheet1=[[], [*HEADER, column], ["A", "Milk", 1, value]])
    assert message in refusal("products", content)


def test_the_one_sheet_that_looks_right_is_read_and_the_others_are_named(load):
    content = workbook(Notes=[["Read me"]], List=MILK, Costs=MILK, Empty=[], hidden=["Costs"])
    assert "Sheets not read: Notes." in load("products", content)
    assert Product.objects.count() == 1


def test_a_sheet_named_after_the_things_goes_first(load):
    load("products", workbook(Old=[HEADER, ["B", "Ham", 1]], Products=MILK))
    assert Product.objects.get().sku == "A"


def test_between_two_likely_sheets_an_option_decides(load, refusal):
    content = workbook(May=[HEADER, ["B", "Ham", 1]], June=MILK)
    assert "sheets May, June; settle it with --sheet" in refusal("products", content)
    load("products", content, "--sheet", "june")
    assert Product.objects.get().sku == "A"


def test_a_workbook_that_unpacks_to_too_much_is_refused_unread(refusal, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_UNPACKED", 2**20)
    bomb = archive({"xl/worksheets/sheet1.xml": b" " * 2**21})
    assert "unpacks to more than 1 MB" in refusal("products", bomb)


@pytest.mark.skipif(sys.platform != "linux", reason="Only there is the reader's memory limited.")
def test_a_cell_in_the_far_corner_cannot_bring_the_process_down(refusal):
    content = workbook(Sheet1={"A1": "sku", "XFD1048576": "x"})
    assert "workbook cannot be read" in refusal("products", content)


def test_another_archive_is_no_workbook(refusal):
    assert "another kind of archive" in refusal("products", archive({"a.csv": "sku\nA\n"}))
