from datetime import date

import pytest
from django.utils import timezone

from shop.accounts.models import Household
from shop.catalogue.models import ProductType
from shop.core.errors import Refusal
from shop.fulfilment.door import fail_order
from shop.fulfilment.substitutes import Substitutes, find_product
from tests import factories
from tests.shop.fulfilment.work import deliver, due_order, fresh, pick, shelf
from tests.shop.orders.bodies import checkout_body, checkout_form

pytestmark = pytest.mark.django_db


def dairy(name, price=100, kind="Milk", **fields):
    kind = ProductType.objects.get_or_create(name=kind)[0]
    return factories.product(name, price, aisle="Chilled", type=kind, **fields)


@pytest.fixture
def milk():
    return dairy("Whole milk")


def test_habits_come_first_then_the_type_then_alike_neighbours(household, milk):
    alike, usual = dairy("Organic whole milk"), dairy("Skimmed")
    neighbour = dairy("Whole milk kefir", kind="Kefir")
    unlike = dairy("Cheddar", kind="Cheese")
    dairy("Whole milk, sold out", stock=0)
    factories.past_order(household, date(2026, 1, 1), {usual: 1, unlike: 1})
    order = due_order(household, {milk: 1})
    assert Substitutes(order).suggest(milk) == [usual, alike, neighbour]


@pytest.mark.parametrize(
    ("other", "wishes", "why"),
    [
        ({"may_contain": ["soy"], "allergens_complete": True}, {"allergens": ["soy"]}, "avoids"),
        ({}, {"allergens": ["soy"]}, "unknown"),
        ({"min_age": 18}, {}, "age limit"),
        ({"on_sale": False}, {}, "not on sale"),
        ({}, {"allow_substitutes": False}, "wants no substitute"),
    ],
)
def test_an_unfit_substitute_is_neither_suggested_nor_taken(household, milk, other, wishes, why):
    other = dairy("Fresh milk", **other)
    Household.objects.update(**wishes)
    order = due_order(household, {milk: 1})
    assert Substitutes(order).suggest(milk) == []
    with pytest.raises(Refusal, match=why):
        pick(order, milk, 0, instead=other, of=1)


def test_unknown_allergens_pass_if_the_household_buys_the_product_and_still_wants_it(
    household, milk
):
    other = dairy("Fresh milk")
    factories.past_order(household, date(2026, 1, 1), {other: 1})
    Household.objects.update(allergens=["soy"])
    order = due_order(household, {milk: 1})
    assert Substitutes(order).suggest(milk) == [other]
    Household.objects.update(unwanted=[other.pk])
    assert Substitutes(fresh(order)).suggest(milk) == []


def test_unknown_allergens_do_not_pass_for_a_product_that_never_arrived(household, milk):
    other = dairy("Fresh milk")
    fail_order(due_order(household, {other: 1}), "Nobody in", timezone.now())
    deliver(pick(pick(due_order(household, {milk: 1, other: 1}), other, 0), milk, 1))
    Household.objects.update(allergens=["soy"])
    assert Substitutes(due_order(household, {milk: 1})).suggest(milk) == []


@pytest.mark.parametrize(("price", "charged"), [(300, 240), (50, 160)])
def test_a_substitute_keeps_the_offer_and_never_costs_more(household, milk, price, charged):
    factories.promotion(products=[milk], percent=20)
    order = due_order(household, {milk: 3})
    assert pick(order, milk, 1, instead=dairy("Other", price), of=2).charged == charged


def test_a_substitute_cannot_take_what_other_orders_hold(household, milk):
    other, third = dairy("Fresh milk", stock=3), dairy("Skimmed", stock=2)
    due_order(household, {other: 2})
    order = due_order(household, {milk: 2})
    with pytest.raises(Refusal, match="Only 1"):
        pick(order, milk, 0, instead=other, of=2)
    pick(order, milk, 0, instead=other, of=1)
    pick(order, milk, 1, instead=other, of=1)
    assert shelf(other) == (2, 2)
    pick(order, milk, 0, instead=third, of=2)
    assert [shelf(other), shelf(third)] == [(3, 2), (0, 0)]


def test_a_product_is_found_by_its_sku_before_a_barcode():
    first, second = dairy("A", sku="12", barcode="99"), dairy("B", barcode="12")
    dairy("C", barcode="99")
    assert [find_product("12"), find_product(second.sku)] == [first, second]
    for code in ("99", "none"):
        with pytest.raises(Refusal):
            find_product(code)


def test_the_choice_at_checkout_is_remembered(shopper, api, household, milk):
    factories.cart(household, {milk: 1})
    body = checkout_body(household) | {"allow_substitutes": False}
    assert api.post("/api/v1/orders/", body).json()["allow_substitutes"] is False
    assert not factories.order(household, {milk: 1}).allow_substitutes
    factories.cart(household, {milk: 1})
    page = shopper.get("/checkout/")
    assert 'name="allow_substitutes">' in page.text
    shopper.post("/checkout/", checkout_form(page, allow_substitutes="on"))
    assert [order.allow_substitutes for order in household.orders.all()] == [True, False, False]


def test_choices_by_line_are_made_until_the_cutoff_and_remembered(shopper, api, household, milk):
    eggs = dairy("Eggs")
    order = factories.order(household, {milk: 1, eggs: 1})
    form = {"allow_substitutes": "on", "shown": [milk.pk, eggs.pk], "substitute": [eggs.pk]}
    shopper.post(f"/orders/{order.pk}/substitutes/", form)
    late = due_order(household, {milk: 1, eggs: 1})
    assert fresh(order).never_substitute == late.never_substitute == [milk.pk]

    body = {"lines": [{"sku": eggs.sku, "allow_substitute": False}]}
    lines = api.post(f"/api/v1/orders/{order.pk}/substitutes/", body).json()["lines"]
    assert [line["allow_substitute"] for line in lines] == [False, False]
    url = f"/api/v1/orders/{late.pk}/substitutes/"
    assert api.post(url, body).json()["code"] == "past_cutoff"
    assert factories.api_client(factories.user()).post(url, body).status_code == 404
