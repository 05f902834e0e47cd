"""What only the API does in one call. The rules behind it are tested with their apps."""

import pytest
from rest_framework import serializers
from rest_framework.test import APIClient

from shop.core.representation import Quick
from tests import factories

pytestmark = pytest.mark.django_db

API = "/api/v1/"


def lines(wanted):
    return {"lines": [{"sku": each.sku, "quantity": n} for each, n in wanted.items()]}


def held(cart):
    return {line["sku"]: line["quantity"] for line in cart["lines"]}


def found(api, query, field="sku"):
    return [row[field] for row in api.get(API + query).json()["results"]]


def test_several_lines_are_set_all_or_none(api, household):
    milk, tea, jam = (factories.product(stock=5) for _ in range(3))
    factories.cart(household, {milk: 1, tea: 1})
    refused = api.post(f"{API}cart/lines/", lines({milk: 0, jam: 6}))
    assert refused.json()["code"] == "unavailable"
    assert held(api.get(f"{API}cart/").json()) == {milk.sku: 1, tea.sku: 1}
    answer = api.post(f"{API}cart/lines/", lines({milk: 0, jam: 5}))
    assert held(answer.json()) == {tea.sku: 1, jam.sku: 5}


def test_filling_takes_what_can_be_had_and_says_what_fell_short(api):
    milk = factories.product("Milk", stock=2)
    answer = api.post(f"{API}cart/fill/", lines({milk: 3})).json()
    assert held(answer["cart"]) == {milk.sku: 2}
    assert "Milk" in answer["problems"][0]


def test_a_list_goes_to_the_cart_and_a_choice_is_remembered(grocery):
    api, thin = factories.api_client(grocery.cook), grocery["Thin spaghetti"]
    choices = [{"text": "spaghetti", "sku": thin.sku}, {"text": "bananas", "sku": None}]
    body = {"text": "2 whole milk\nspaghetti\nbananas\nxyzzy", "choices": choices}
    answer = api.post(f"{API}lists/fill/", body).json()
    assert held(answer["cart"]) == {grocery["Whole milk"].sku: 2, thin.sku: 1}
    assert [entry["text"] for entry in answer["undecided"]] == ["xyzzy"]
    assert found(api, f"lists/corrections/?sku={thin.sku}", "words") == ["spaghetti"]
    assert api.post(f"{API}lists/fill/", body | {"text": "milk"}).json()["code"] == "not_on_list"


def test_a_guest_without_cookies_keeps_a_cart_and_signs_in_with_it(user):
    milk = factories.product()
    first = APIClient().put(f"{API}cart/lines/{milk.sku}/", {"quantity": 2})
    key = {"Guest-Key": first["Guest-Key"]}
    assert held(APIClient().get(f"{API}cart/", headers=key).json()) == {milk.sku: 2}
    assert held(APIClient().get(f"{API}cart/", headers={"Guest-Key": "x" * 32}).json()) == {}
    credentials = {"email": user.email, "password": factories.PASSWORD}
    APIClient().post(f"{API}tokens/", credentials, headers=key)
    assert user.household.cart.quantities() == {milk.pk: 2}


def test_an_accounts_session_is_never_given_as_a_guest_key(shopper, settings):
    settings.SESSION_SAVE_EVERY_REQUEST = True
    answer = shopper.get(f"{API}cart/")
    assert "sessionid" in answer.cookies
    assert "Guest-Key" not in answer


def test_products_are_filtered_by_category_label_and_stock(guest_api):
    milk = factories.product(aisle="Dairy > Milk", labels=["Organic"], stock=0)
    tea = factories.product(aisle="Drinks")
    dairy = factories.category("Dairy").pk
    assert found(guest_api, "categories/?top=true", "name") == ["Dairy", "Drinks"]
    assert found(guest_api, f"categories/?parent={dairy}", "path") == [["Dairy", "Milk"]]
    for query in (f"category={dairy}", "label=Organic", "in_stock=false"):
        assert found(guest_api, f"products/?{query}") == [milk.sku]
    assert found(guest_api, "products/?in_stock=true") == [tea.sku]


def test_orders_are_filtered_by_day_and_product(api, household):
    milk, tea = factories.product(), factories.product()
    factories.past_order(household, "2024-01-01", {milk: 1})
    factories.past_order(household, "2024-02-01", {tea: 1})
    assert found(api, "orders/?first_day=2024-01-02", "day") == ["2024-02-01"]
    assert found(api, "orders/?last_day=2024-01-01", "day") == ["2024-01-01"]
    assert found(api, f"orders/?sku={tea.sku}", "day") == ["2024-02-01"]


def test_what_has_changed_since_an_order_is_shown_before_it_is_repeated(api, household):
    order = factories.past_order(household, "2024-01-01", {factories.product(stock=0): 1})
    assert len(api.get(f"{API}orders/{order.pk}/reorder/").json()) == 1


def test_offers_are_ranked_from_a_list_that_is_not_kept(grocery, guest_api):
    for name in ("Bananas", "Cat litter", "Plain yogurt"):
        factories.promotion(products=[grocery[name]], percent=10)
    answer = guest_api.get(f"{API}offers/beside-cart/?list=plain yogurt")
    assert answer.json()[0]["product"]["name"] == "Plain yogurt"
    assert "Guest-Key" not in answer


def test_the_cart_and_an_order_become_regulars(api, household):
    milk, tea = factories.product(), factories.product()
    factories.slot_pattern()
    slot = api.get(f"{API}standing-order/slots/").json()[-1]["key"]
    terms = {"slot": slot, "address": factories.address(household).pk}
    started = api.put(f"{API}standing-order/", terms | {"regulars": lines({milk: 1})["lines"]})
    assert started.status_code == 200, started.json()
    factories.cart(household, {milk: 2})
    order = factories.past_order(household, "2024-01-01", {tea: 1})
    api.post(f"{API}standing-order/regulars/")
    regulars = api.post(f"{API}standing-order/regulars/", {"order": order.pk}).json()["regulars"]
    assert held({"lines": regulars}) == {milk.sku: 2, tea.sku: 1}


@pytest.fixture
def reads(grocery):
    products = list(grocery.products.values())
    for product in products:
        factories.promotion(products=[product], percent=10, limit_total=5)
    order = factories.order(grocery.cook.household, dict.fromkeys(products[:4], 1))
    factories.cart(grocery.cook.household, dict.fromkeys(products[2:], 1))
    slot = factories.checkout(grocery.cook.household).slot
    return [
        *("products/", f"products/{products[0].sku}/", "categories/", "search/?q=milk", "cart/"),
        *("navigation/", f"navigation/products/{products[0].sku}/", "forecast/", "learned/"),
        *("offers/", "offers/beside-cart/", "offers/basket/", "slots/", f"checkout/?slot={slot}"),
        *("offers/beside-cart/?list=milk", "orders/", f"orders/{order.pk}/", "lists/", "tokens/"),
        f"orders/{order.pk}/reorder/",
    ]


def test_quick_output_is_what_rest_framework_would_give(grocery, reads, monkeypatch):
    api = factories.api_client(grocery.cook)
    quick = [api.get(API + path).content for path in reads]
    monkeypatch.setattr(Quick, "to_representation", serializers.Serializer.to_representation)
    assert [api.get(API + path).content for path in reads] == quick
