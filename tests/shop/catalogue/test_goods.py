import pytest
from django.db import IntegrityError

from shop.catalogue import stock
from shop.catalogue.display import quantity_label, unit_price_label
from shop.catalogue.screen import Choices, Screen
from shop.catalogue.sizes import parse_size
from shop.catalogue.snapshot import current_catalogue
from shop.catalogue.substitutes import suggest_substitutes
from tests import factories
from tests.factories import edit, product

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("size", "sold_by", "metric", "us"),
    [
        ("500 g", "piece", "$6.00/kg", "$2.72/lb"),
        ("1,5 L", "piece", "$2.00/l", "$1.89/qt"),
        ("6 x 330ml", "piece", "$1.52/l", "$1.43/qt"),
        ("8 oz", "piece", "$13.23/kg", "$6.00/lb"),
        ("16 fl. oz.", "piece", "$6.34/l", "$6.00/qt"),
        ("1/2 gal", "piece", "$1.59/l", "$1.50/qt"),
        ("2 pints", "piece", "$2.64/l", "$3.00/qt"),
        ("12 ct", "piece", "$0.25 each", "$0.25 each"),
        ("large", "piece", "$3.00 each", "$3.00 each"),
        ("200 g", "weight", "$3.00/kg", "$1.36/lb"),
        ("", "lb", "$6.61/kg", "$3.00/lb"),
    ],
)
def test_unit_prices_follow_the_size_and_the_shops_units(size, sold_by, metric, us):
    assert unit_price_label(300, size, sold_by) == metric
    factories.shop(units="us")
    assert unit_price_label(300, size, sold_by) == us


@pytest.mark.parametrize("text", ["", "1,000 g", "1.500 kg", "0 g", "1/0 l", "2-3 kg", "5 m", "12"])
def test_a_size_that_is_not_certain_is_not_read(text):
    assert parse_size(text) is None


@pytest.mark.parametrize(
    ("quantity", "sold_by", "label"),
    [
        (3, "piece", "3"),
        (250, "weight", "250 g"),
        (10_000, "weight", "10 kg"),
        (681, "lb", "1.5 lb"),
    ],
)
def test_quantities_are_written_in_the_unit_of_the_price(quantity, sold_by, label):
    assert quantity_label(quantity, sold_by).split() == label.split()


def test_only_a_real_change_of_price_enters_the_history():
    milk = product()
    for price in (100, 120, 120, 90):
        milk = edit(milk, price=price)
    assert list(milk.price_changes.values_list("old_price", "new_price")) == [(120, 90), (100, 120)]


def test_what_is_available_is_on_hand_and_not_reserved():
    milk, water = product(stock=10), product()
    for step, expected in [(stock.reserve, (10, 4, 6)), (stock.restock, (14, 4, 10))]:
        step({milk.pk: 4, water.pk: 4})
        milk.refresh_from_db()
        assert (milk.stock, milk.reserved, milk.available) == expected
    water.refresh_from_db()
    assert (water.stock, water.reserved, water.available) == (None, 4, 999)
    assert stock.shortage(milk, 11) == "We only have 10 of Milk."
    assert stock.shortage(milk, 11, held=1) == ""


def test_a_recount_may_find_less_than_is_reserved_but_no_more_can_be_reserved():
    milk = product(stock=10)
    stock.reserve({milk.pk: 4})
    assert stock.shortage(edit(milk, stock=2), 1) == "Milk is sold out."
    stock.reserve({milk.pk: -1})
    with pytest.raises(IntegrityError, match="more is reserved"):
        stock.reserve({milk.pk: 1})


def screen(*allergens):
    return Screen(current_catalogue(), Choices(allergens))


def test_a_substitute_is_the_closest_of_its_type_that_the_household_can_have():
    safe = {"aisle": "Milk", "allergens_complete": True}
    wanted = product("Oat drink", **safe)
    for flaw in [
        {"stock": 0},
        {"on_sale": False},
        {"min_age": 18},
        {"sold_by": "weight"},
        {"aisle": "Juice"},
        {"may_contain": ["soy"]},
        {"allergens_complete": False},
    ]:
        product("Oat drink", **safe | flaw)
    far, near = product("Rice milk", **safe), product("Oat drink light", **safe)
    assert suggest_substitutes([wanted], screen("soy")) == {wanted: near}
    assert suggest_substitutes([wanted], screen("soy"), excluded_ids=[near.pk]) == {wanted: far}


def test_a_cheaper_substitute_is_cheaper_by_the_unit_too():
    wanted = product("Rice", 200, size="1 kg", aisle="Rice")
    product("Rice", 150, size="500 g", aisle="Rice")
    assert suggest_substitutes([wanted], screen(), must_be_cheaper=[wanted]) == {}
    bargain = product("Plain rice", 180, size="1 kg", aisle="Rice")
    assert suggest_substitutes([wanted], screen(), must_be_cheaper=[wanted]) == {wanted: bargain}


def test_without_a_category_only_a_like_name_makes_a_substitute():
    wanted, _ = product("Whole milk"), product("Bleach")
    assert suggest_substitutes([wanted], screen()) == {}
