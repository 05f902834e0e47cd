from datetime import date

import pytest

from shop.core.current import current_shop
from shop.promotions.models import Promotion
from shop.promotions.services import PROMOTIONS
from tests import factories

HEADER = "name,kind,skus,value,buy,pay,code,first_day,last_day,category,brand\n"
FILE = HEADER + "Sale,Percent off,A B,12.5%,,,save,2027-03-01,2027-03-07,milk,ARLA\n"


@pytest.fixture(autouse=True)
def _products(db):
    for sku in ("A", "B", "C 1"):
        factories.product(sku=sku, aisle="Dairy > Milk", maker="Arla")


def scope():
    sale = Promotion.objects.get()
    return {each.sku for each in sale.products.all()}, sale.categories.count(), sale.brands.count()


def test_a_row_becomes_a_promotion(load):
    assert "1 added" in load("promotions", FILE)
    sale = Promotion.objects.get()
    assert (sale.kind, sale.percent, sale.code) == ("percent_off", 12.5, "SAVE")
    assert (sale.first_day, sale.last_day) == (date(2027, 3, 1), date(2027, 3, 7))
    assert scope() == ({"A", "B"}, 1, 1)


def test_only_a_change_raises_the_revision(load):
    load("promotions", FILE)
    before = current_shop().revision(PROMOTIONS)
    assert "1 unchanged" in load("promotions", FILE)
    assert "1 changed" in load("promotions", FILE.replace("A B", "A"), "--dry-run")
    assert current_shop().revision(PROMOTIONS) == before
    load("promotions", FILE.replace("A B", "A"))
    assert current_shop().revision(PROMOTIONS) > before


def test_blank_cells_erase_nothing(load):
    load("promotions", FILE)
    before = Promotion.objects.values().get() | {"version": 2}
    load("promotions", HEADER + "Sale,percent_off,C 1\n")
    assert (Promotion.objects.values().get(), scope()) == (before, ({"C 1"}, 1, 1))


@pytest.mark.parametrize("skus", ["A,B", "A; B", "A\nB"])
def test_skus_can_be_listed_in_other_ways(load, skus):
    load("promotions", FILE.replace("A B", f'"{skus}"'))
    assert scope()[0] == {"A", "B"}


def test_namesakes_are_told_apart_by_their_first_day(load, refusal):
    weeks = HEADER + "Sale,fixed_price,A,1,,,,2027-03-01\nSale,fixed_price,A,2,,,,2027-03-08\n"
    assert "2 added" in load("promotions", weeks)
    assert "1 changed, 1 unchanged" in load("promotions", weeks.replace("A,2", "A,3"))
    assert "several promotions" in refusal("promotions", HEADER + "Sale,fixed_price,A,4")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("X,bogof,A", "column kind: 'bogof' is not one of"),
        ("X,percent_off,,10", "column skus: Name products"),
        ("X,percent_off,Z,10", "column skus: there is no product 'Z'"),
        ("X,percent_off,A,110", "column value"),
        ("X,amount_off,A,10%", "column value"),
        ("X,amount_off,A,", "column value"),
        ("X,percent_off,A,10,5", "column buy: the kind percent_off has no buy"),
        ("X,n_for_m,A,,2,3", "column pay"),
        ("X,free_delivery,,,,,SAVE", "column code: another promotion"),
        ("X,free_delivery,,,,,,2027-03-02,2027-03-01", "column last_day"),
        ("X,percent_off,,10,,,,,,Toys", "column category: there is no category"),
        ("X,percent_off,,10,,,,,,,Acme", "column brand: there is no brand"),
    ],
)
def test_one_bad_row_stops_the_whole_file(refusal, row, message):
    assert f"Row 3, {message}" in refusal("promotions", FILE + row)
    assert not Promotion.objects.exists()


def test_a_blank_code_does_not_open_a_namesake_to_everyone(load, refusal):
    weeks = HEADER + "Sale,fixed_price,A,1,,,X,2027-03-01\nSale,fixed_price,A,2,,,Y,2027-03-08\n"
    load("promotions", weeks)
    assert "Row 2, column name: several" in refusal("promotions", weeks.replace(",X,", ",,"))
