from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from shop.cart.models import Cart
from shop.catalogue.models import SoldBy
from shop.delivery.models import SlotPattern
from shop.delivery.slots import openings
from shop.orders.lifecycle import cancel_order, close_orders
from shop.orders.models import Order
from tests import factories
from tests.shop.orders.bodies import amendment_body, checkout_body, checkout_form

ADDRESS = {"recipient": "Flat 2", "street": "2 New Road", "city": "Town", "postcode": "10115"}


@pytest.fixture
def served(shopper, household, milk):
    factories.slot_pattern()
    factories.cart(household, {milk: 3})
    return shopper.get("/checkout/")


def test_a_new_shopper_gives_an_address_which_is_saved(shopper, household, served):
    assert "complete the address" in shopper.post("/checkout/", checkout_form(served)).text
    done = shopper.post("/checkout/", checkout_form(served, **ADDRESS), follow=True)
    assert "Your order is confirmed" in done.text
    assert household.addresses.get().label == Order.objects.get().address


def test_a_returning_shopper_finds_the_usual_slot_and_address_chosen(shopper, household, milk):
    last = factories.order(household, {milk: 1}, timezone.now() - timedelta(days=18))
    factories.address(household, street="Old Lane", last_used_at=factories.LONG_AGO)
    factories.cart(household, {milk: 1})
    shopper.post("/checkout/", checkout_form(shopper.get("/checkout/")))
    order = Order.objects.first()
    assert order.slot.starts_at - last.slot.starts_at == timedelta(days=7)
    assert order.address == last.address


def test_a_refusal_shows_the_new_total_and_keeps_what_was_typed(shopper, served, milk):
    factories.edit(milk, price=120)
    again = shopper.post("/checkout/", checkout_form(served, **ADDRESS))
    assert "now comes to $3.60" in again.text
    assert "2 New Road" in again.text
    shopper.post("/checkout/", checkout_form(again, **ADDRESS))
    assert Order.objects.get().total == 360


def test_a_new_address_is_kept_while_the_slot_is_missing(shopper, served):
    again = shopper.post("/checkout/", checkout_form(served, slot="", **ADDRESS))
    assert "Please choose a slot." in again.text
    assert "2 New Road" in again.text


def test_no_other_slot_is_picked_when_the_chosen_one_fills(shopper, served):
    SlotPattern.objects.update(capacity=0)
    factories.slot_pattern(method="collection")
    again = shopper.post("/checkout/", checkout_form(served, **ADDRESS))
    assert "filled up" in again.text
    assert again.context["chosen"] is None


def test_choosing_a_slot_swaps_in_the_summary_with_its_fee(shopper, served):
    SlotPattern.objects.update(fee=450)
    slot = openings(timezone.now())[-1].key
    summary = shopper.get("/checkout/", {"slot": slot}, headers={"HX-Request": "true"})
    assert 'name="total" value="750"' in summary.text
    assert "<html" not in summary.text


def test_resending_the_checkout_of_a_cancelled_order_does_not_thank(shopper, served):
    form = checkout_form(served, **ADDRESS)
    shopper.post("/checkout/", form, follow=True)
    cancel_order(Order.objects.get(), timezone.now())
    assert "Thank you" not in shopper.post("/checkout/", form, follow=True).text


def test_checkout_offers_the_open_order_even_behind_a_cancelled_one(
    shopper, household, order, milk
):
    cancel_order(factories.order(household, {milk: 1}), timezone.now())
    factories.cart(household, {milk: 1})
    assert f"/orders/{order.pk}/change/?with_cart" in shopper.get("/checkout/").text


def test_an_empty_cart_has_no_checkout(shopper):
    assert shopper.get("/checkout/").url == "/cart/"
    assert shopper.get("/checkout/", headers={"HX-Request": "true"})["HX-Redirect"] == "/cart/"


def test_a_change_is_reviewed_and_then_confirmed(shopper, household, milk):
    ham = factories.product("Ham", 800, sold_by=SoldBy.WEIGHT)
    order = factories.order(household, {milk: 1, ham: 500})
    url = f"/orders/{order.pk}/change/"
    assert 'value="0.5"' in shopper.get(url).text
    factories.edit(milk, price=110)
    form = {"version": 1, f"product-{milk.pk}": 2, f"product-{ham.pk}": "0.75"}
    assert 'name="total" value="810"' in shopper.post(url, form).text
    assert Order.objects.get().total == 500
    shopper.post(url, form | {"total": 810, "confirm": ""})
    assert Order.objects.get().quantities() == {milk.pk: 2, ham.pk: 750}
    assert "2 products" in shopper.get("/orders/").text


@pytest.mark.parametrize("version", ["1", "1.0", " 1"])
def test_a_change_made_on_an_old_page_is_refused(shopper, order, milk, version):
    Order.objects.update(version=2)
    form = {"version": version, f"product-{milk.pk}": 1, "total": 100, "confirm": ""}
    assert (
        "just been changed" in shopper.post(f"/orders/{order.pk}/change/", form, follow=True).text
    )
    assert Order.objects.get().total == 300


@pytest.mark.parametrize("typed", ["-1", "1.5", "1000", "NaN", "1e99", ""])
def test_a_bad_quantity_is_marked(shopper, order, milk, typed):
    form = {"version": 1, f"product-{milk.pk}": typed}
    assert "correct the marked" in shopper.post(f"/orders/{order.pk}/change/", form).text


def test_cancelling_asks_first(shopper, order):
    url = f"/orders/{order.pk}/cancel/"
    assert "Yes, cancel it" in shopper.get(url).text
    assert Order.objects.get().status == "confirmed"
    assert "has been cancelled" in shopper.post(url, follow=True).text


@pytest.mark.parametrize("action", ["change", "cancel"])
def test_a_closed_order_says_that_it_is_too_late(shopper, order, action):
    close_orders(order.cutoff_at)
    assert "too late" in shopper.get(f"/orders/{order.pk}/{action}/", follow=True).text


def test_ordering_again_names_what_is_sold_out_or_dearer_with_a_replacement(
    api, shopper, household, bread
):
    aisle = "Dairy > Whole milk"
    milk, other = (factories.product(f"Whole milk {x}", aisle=aisle, stock=5) for x in "AB")
    order = factories.order(household, {milk: 5, bread: 2})
    factories.edit(bread, price=300)
    changes = api.post(f"/api/v1/orders/{order.pk}/reorder/").json()
    assert [(change["message"], change["replacement"]) for change in changes] == [
        ("Whole milk A is sold out.", other.sku),
        ("Bread now comes to $6.00, up from $5.00.", None),
    ]
    page = shopper.post(f"/orders/{order.pk}/again/", follow=True).text
    assert all(words in page for words in ("is sold out", "up from", "Whole milk B"))
    assert Cart.objects.get().quantities() == {bread.pk: 2}


def test_ordering_again_offers_nothing_that_the_household_asked_not_to_see(api, household):
    milk, other = (factories.product(f"Milk {x}", aisle="Milk", stock=1) for x in "AB")
    order = factories.order(household, {milk: 1})
    household.unwanted = [other.pk]
    household.save(update_fields=["unwanted"])
    [change] = api.post(f"/api/v1/orders/{order.pk}/reorder/").json()
    assert change["replacement"] is None


def test_an_imported_order_without_prices_can_be_seen_and_ordered_again(shopper, household, milk):
    past = factories.past_order(household, date(2026, 1, 1), {milk: 2})
    assert "Milk" in shopper.get(past.get_absolute_url()).text
    assert shopper.post(f"/orders/{past.pk}/again/").url == "/cart/"
    assert Cart.objects.get().quantities() == {milk.pk: 2}


def test_no_household_can_see_or_touch_the_order_of_another(shopper, api, milk):
    theirs = factories.order(factories.user().household, {milk: 1})
    page, resource = f"/orders/{theirs.pk}/", f"/api/v1/orders/{theirs.pk}/"
    body = amendment_body(theirs, {milk: 2}, 200)
    responses = [
        shopper.get(page),
        api.get(resource),
        *(shopper.get(f"{page}{action}/") for action in ("change", "cancel", "again")),
        *(shopper.post(f"{page}{action}/") for action in ("change", "cancel", "again")),
        *(api.post(f"{resource}{x}/", body) for x in ("preview", "amend", "cancel", "reorder")),
    ]
    assert {response.status_code for response in responses} == {404}
    assert api.get("/api/v1/orders/").json()["results"] == []
    assert "No orders yet" in shopper.get("/orders/").text


def test_the_token_and_address_of_another_household_are_useless(
    shopper, api, household, served, milk
):
    other = factories.user()
    factories.cart(other.household, {milk: 3})
    theirs, own = checkout_body(other.household), checkout_body(household)
    factories.api_client(other).post("/api/v1/orders/", theirs)
    by_token = api.post("/api/v1/orders/", own | {"cart_token": theirs["cart_token"]})
    assert by_token.json()["code"] == "cart_changed"
    assert api.post("/api/v1/orders/", own | {"address": theirs["address"]}).status_code == 400
    shopper.post("/checkout/", checkout_form(served, address=theirs["address"]))
    assert not household.orders.exists()


def test_guests_must_sign_in(client, guest_api, order):
    for url in ("/checkout/", "/orders/", order.get_absolute_url()):
        assert client.get(url).url.startswith("/accounts/login/")
    assert guest_api.get("/api/v1/orders/").status_code == 401


def test_queries_do_not_grow_with_the_cart_or_the_order(client, admin_client):
    factories.slot_pattern()
    factories.promotion(percent=10, limit_total=100)

    def counts(size):
        user = factories.user()
        client.force_login(user)
        api, found = factories.api_client(user), []

        def count(send, *args):
            with CaptureQueriesContext(connection) as queries:
                assert send(*args).status_code < 300
            found.append((args[0].split("/")[-2].strip("0123456789"), len(queries)))

        goods = [factories.product(maker=f"Maker {n}", stock=9) for n in range(size)]
        factories.cart(user.household, dict.fromkeys(goods, 1))
        client.get("/checkout/")
        count(client.get, "/checkout/")
        count(api.get, "/api/v1/cart/")
        count(api.post, "/api/v1/orders/", checkout_body(user.household))
        order = user.household.orders.get()
        resource = f"/api/v1/orders/{order.pk}/"
        body = amendment_body(order, dict.fromkeys(goods, 2), 180 * size)
        count(api.post, f"{resource}preview/", body)
        count(api.post, f"{resource}amend/", body)
        count(client.get, f"/orders/{order.pk}/")
        count(client.get, f"/orders/{order.pk}/change/")
        count(admin_client.get, f"/admin/orders/order/{order.pk}/change/")
        count(api.post, f"{resource}reorder/")
        count(api.post, f"{resource}cancel/")
        return found

    counts(1)  # fills the caches, and stores the slot
    assert counts(2) == counts(30)
