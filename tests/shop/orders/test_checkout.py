from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from shop.cart.models import Cart
from shop.delivery.models import Address, Slot
from shop.delivery.slots import openings
from shop.mail.models import Mail
from shop.orders.checkout import place_order
from shop.orders.lifecycle import close_orders
from shop.orders.models import Order, Status
from tests import factories
from tests.shop.orders.bodies import checkout_body

ORDERS = "/api/v1/orders/"


@pytest.fixture
def cart(household, milk):
    return factories.cart(household, {milk: 3})


def refusal(response):
    assert response.status_code == 409
    assert not Order.objects.exists()
    assert not Slot.objects.exists()
    assert not Mail.objects.exists()
    assert Cart.objects.filter(lines__isnull=False).exists()
    return response.json()


def test_an_order_takes_stock_and_slot_and_empties_the_cart(api, household, cart, milk):
    factories.shop(delivery_fee=495)
    factories.slot_pattern()
    slot = api.get("/api/v1/slots/").json()[-1]["key"]
    seen = api.get("/api/v1/checkout/", {"slot": slot}).json()
    address = factories.address(household).pk
    body = {"slot": slot, "address": address, "cart_token": seen["cart_token"]}
    placed = api.post(ORDERS, body | {"total": seen["total"]}).json()
    assert (placed["status"], placed["total"], placed["can_change"]) == ("confirmed", "7.95", True)
    milk.refresh_from_db()
    assert (milk.stock, milk.reserved, Slot.objects.get().booked) == (10, 3, 1)
    assert cart.quantities() == {}


def test_a_checkout_sent_twice_gives_the_same_order_and_spares_the_next_cart(
    api, household, cart, milk
):
    body = checkout_body(household)
    first = api.post(ORDERS, body).json()
    factories.cart(household, {milk: 3})
    assert api.post(ORDERS, body).json()["number"] == first["number"]
    assert Order.objects.count() == Mail.objects.count() == 1
    assert cart.quantities() == {milk.pk: 3}


@pytest.mark.parametrize(("price", "amount"), [(120, "$3.60"), (80, "$2.40")])
def test_a_new_price_is_named_and_must_be_confirmed(api, household, cart, milk, price, amount):
    body = checkout_body(household)
    factories.edit(milk, price=price)
    assert f"Milk now comes to {amount}, not $3.00" in refusal(api.post(ORDERS, body))["detail"]
    assert api.post(ORDERS, checkout_body(household)).status_code == 201


def test_price_changes_that_cancel_out_are_shown_too(api, household, milk, bread):
    factories.cart(household, {milk: 1, bread: 1})
    body = checkout_body(household)
    factories.edit(milk, price=150)
    factories.edit(bread, price=200)
    assert refusal(api.post(ORDERS, body))["code"] == "total_changed"


def test_an_offer_that_ends_before_confirmation_is_noticed(api, household, cart):
    yesterday = timezone.now() - timedelta(days=1)
    factories.promotion("basket_amount_off", amount=50, code="HALF", last_day=yesterday.date())
    Cart.objects.update(codes=["HALF"])
    detail = refusal(api.post(ORDERS, checkout_body(household, now=yesterday)))["detail"]
    assert "HALF has expired. The total is now $3.00, not $2.50." in detail


def test_a_cart_that_changed_in_another_tab_is_not_ordered(api, household, cart, bread):
    body = checkout_body(household)
    factories.cart(household, {bread: 1})
    assert refusal(api.post(ORDERS, body))["code"] == "cart_changed"


@pytest.mark.parametrize(
    ("shop", "product", "sent", "code"),
    [
        ({"minimum_order": 301}, {}, {}, "below_minimum"),
        ({"postcodes": "20095"}, {}, {}, "postcode_not_served"),
        ({"delivery_fee": 1}, {}, {}, "total_changed"),
        ({}, {"stock": 2}, {}, "unavailable"),
        ({}, {"min_age": 18}, {}, "age_not_confirmed"),
        ({}, {}, {"address": None}, "address_needed"),
        ({}, {}, {"slot": "delivery-2020-01-01-0900-1100"}, "slot_closed"),
        ({}, {}, {"cart_token": "nonsense"}, "cart_changed"),
    ],
)
def test_a_refusal_changes_nothing(api, household, cart, milk, shop, product, sent, code):
    body = checkout_body(household)
    factories.shop(name="Shop", **shop)
    factories.edit(milk, name="Milk", **product)
    assert refusal(api.post(ORDERS, body | sent))["code"] == code


def test_the_minimum_counts_shelf_prices_before_offers(household, milk):
    factories.shop(minimum_order=300)
    factories.promotion(percent=50, products=[milk])
    assert factories.order(household, {milk: 3}).total == 150


def test_a_confirmed_age_is_kept_for_the_doorstep(household):
    wine = factories.product("Wine", min_age=18)
    assert factories.order(household, {wine: 1}, age_confirmed=True).min_age == 18


def test_collection_needs_no_address_and_no_postcode_that_is_served(household, milk):
    factories.shop(postcodes="20095", collection_address="Back door", collection_fee=50)
    factories.slot_pattern(method="collection")
    order = factories.order(household, {milk: 1}, address=None)
    assert (order.address, order.total) == ("Back door", 150)


def test_an_order_keeps_its_own_names_prices_tax_and_address(api, household, milk):
    factories.shop(tax_rate=Decimal(10))
    offer = factories.promotion(percent=10, products=[milk], name="Dairy week")
    url = f"{ORDERS}{factories.order(household, {milk: 3}).pk}/"
    before = api.get(url).json()
    factories.edit(milk, name="Oat drink", price=999, size="2 l")
    factories.shop(tax_rate=Decimal(20), prices_include_tax=False, delivery_fee=100)
    offer.name = "Gone"
    offer.save()
    Address.objects.all().delete()
    assert api.get(url).json() == before
    assert (before["total"], before["tax"]) == ("2.70", "0.25")


def test_the_shares_of_a_basket_discount_are_stored(household):
    factories.promotion("basket_amount_off", amount=600)
    order = factories.order(household, {factories.product(price=p): 1 for p in (500, 200, 100)})
    assert [line.discounts.get().amount for line in order.lines.all()] == [375, 150, 75]


def test_an_address_removed_during_checkout_stays_removed(household, cart):
    checkout = factories.checkout(household)
    Address.objects.all().delete()
    assert "1 Test Street" in place_order(household, checkout, timezone.now()).address
    assert not Address.objects.exists()


def test_a_checkout_that_began_in_time_is_closed_by_the_next_sweep(household, cart):
    checkout = factories.checkout(household)
    cutoff = openings(timezone.now())[-1].cutoff_at
    close_orders(cutoff)
    order = place_order(household, replace(checkout, note="Ring"), cutoff - timedelta(seconds=1))
    assert not order.can_change(cutoff)
    close_orders(cutoff)
    assert Order.objects.get().status == Status.PREPARING
