import pytest

from tests import factories

pytestmark = pytest.mark.django_db


def test_products_are_listed_with_todays_price(guest_api):
    milk = factories.product("Milk", 200, sku="00123", size="2 l", aisle="Dairy", maker="Acme")
    factories.product(on_sale=False)
    factories.promotion(products=[milk], percent=25)
    [listed] = guest_api.get("/api/v1/products/").json()["results"]
    assert (listed["sku"], listed["brand"], listed["category"]) == ("00123", "Acme", ["Dairy"])
    assert (listed["price"], listed["was"]) == ("1.50", "2.00")
    assert listed["unit_price"] == {"amount": "0.75", "per": "l"}
    assert [offer["text"] for offer in listed["offers"]] == ["25% off"]


def test_products_can_be_filtered(guest_api):
    factories.product(maker="Acme", sku="A")
    factories.product(maker="Other")
    found = guest_api.get("/api/v1/products/?brand=acme").json()["results"]
    assert [product["sku"] for product in found] == ["A"]


def test_a_sku_may_hold_a_slash_and_allergens_have_four_states(guest_api):
    factories.product(sku="A/1", contains=["milk"], may_contain=["soy"])
    allergens = guest_api.get("/api/v1/products/A/1/").json()["allergens"]
    assert [allergens[name] for name in ("milk", "soy", "fish")] == [
        "contains",
        "may_contain",
        "unknown",
    ]


def test_an_unknown_product_is_an_error_in_the_one_format(guest_api):
    response = guest_api.get("/api/v1/products/nothing/")
    assert (response.status_code, response.json()["code"]) == (404, "not_found")
