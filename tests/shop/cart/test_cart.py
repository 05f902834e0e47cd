from datetime import timedelta

import pytest
from django.utils import timezone

from shop.cart import services
from shop.cart.models import Cart
from shop.cart.tasks import forget_guests
from shop.core.errors import Refusal
from shop.promotions.till import MAX_CODES, Till
from tests import factories

CART = "/api/v1/cart/"


@pytest.fixture
def milk(db):
    return factories.product("Milk", 100, stock=5)


@pytest.fixture
def bread(db):
    return factories.product("Bread", 250)


def put(client, product, quantity):
    return client.put(f"{CART}lines/{product.sku}/", {"quantity": quantity})


def sign_in(client, user):
    client.post("/accounts/login/", {"login": user.email, "password": factories.PASSWORD})


def test_looking_stores_nothing(guest_api):
    assert guest_api.get(CART).json()["total"] == "0.00"
    assert not Cart.objects.exists()


def test_each_guest_and_household_has_its_own_cart(guest_api, client, api, milk):
    assert put(guest_api, milk, 2).json()["total"] == "2.00"
    assert client.get(CART).json()["lines"] == api.get(CART).json()["lines"] == []


def test_signing_in_merges_the_carts_by_the_greater_quantity(client, user, milk, bread):
    factories.promotion("free_delivery", code="FREE")
    factories.cart(user.household, {milk: 3, bread: 1})
    client.post("/cart/fill/", {"line": [f"{milk.pk}:1", f"{bread.pk}:2"]})
    client.post("/cart/code/", {"code": "free"})
    sign_in(client, user)
    cart = Cart.objects.get()
    assert (cart.quantities(), cart.codes) == ({milk.pk: 3, bread.pk: 2}, ["FREE"])
    client.post("/accounts/logout/")
    assert client.get(CART).json()["lines"] == []


def test_the_cart_survives_signing_up(client, milk):
    client.post("/cart/change/", {"change": f"more:{milk.pk}"})
    client.post("/accounts/signup/", {"email": "new@example.com", "password": factories.PASSWORD})
    assert Cart.objects.get(household__members__email="new@example.com").quantities() == {
        milk.pk: 1
    }


def test_merging_keeps_to_the_limit(client, user, milk, bread, monkeypatch):
    monkeypatch.setattr(services, "MAX_LINES", 1)
    factories.cart(user.household, {milk: 1})
    client.post("/cart/change/", {"change": f"more:{bread.pk}"})
    sign_in(client, user)
    assert Cart.objects.get().quantities() == {milk.pk: 1}
    assert "did not fit: 1" in client.get("/cart/").content.decode()


def test_a_change_to_a_guest_cart_that_has_just_been_merged_is_refused(household, milk):
    guest = Cart.objects.create()
    services.adopt_cart(guest.pk, household.pk)
    with pytest.raises(Refusal, match="try again"):
        services.set_quantity(guest, milk, 1)


def test_a_full_cart_takes_more_units_but_no_more_products(api, milk, bread, monkeypatch):
    monkeypatch.setattr(services, "MAX_LINES", 1)
    put(api, milk, 1)
    assert put(api, bread, 1).json()["code"] == "cart_full"
    assert put(api, milk, 2).status_code == 200


@pytest.mark.parametrize(("quantity", "status"), [(-1, 400), (1.5, 400), (10**9, 400), (1000, 409)])
def test_an_impossible_quantity_is_refused(api, bread, quantity, status):
    assert put(api, bread, quantity).status_code == status


def test_a_cart_reserves_nothing_and_shows_what_ran_short(api, milk):
    assert put(api, milk, 6).json()["detail"] == "We only have 5 of Milk."
    put(api, milk, 5)
    factories.order(factories.user().household, {milk: 3})
    assert put(api, milk, 4).json()["lines"][0]["problem"] == "We only have 2 of Milk."


def test_minus_goes_straight_down_to_what_there_is(household, milk):
    cart = factories.cart(household, {milk: 5})
    services.step_quantity(cart, factories.edit(milk, stock=2), -1)
    assert cart.quantities() == {milk.pk: 2}


def test_topping_up_twice_is_harmless_and_names_what_fell_short(household, milk, bread):
    cart = factories.cart(household, {bread: 4})
    for _ in range(2):
        assert services.top_up(cart, {milk: 9, bread: 2}) == ["We only have 5 of Milk."]
    assert cart.quantities() == {milk.pk: 5, bread.pk: 4}


def test_a_code_says_why_it_takes_nothing_off(api, milk):
    factories.promotion("basket_amount_off", amount=50, min_spend=200, code="SAVE")
    put(api, milk, 1)
    assert api.put(f"{CART}codes/other/").json()["code"] == "invalid_code"
    codes = api.put(f"{CART}codes/save/").json()["codes"]
    assert codes == [{"code": "SAVE", "problem": "It needs a spend of $2.00."}]
    assert put(api, milk, 2).json()["total"] == "1.50"
    assert api.delete(f"{CART}codes/save/").json()["total"] == "2.00"
    assert api.delete(CART).json()["lines"] == []


def test_a_code_too_many_leaves_no_trace(household):
    codes = [factories.promotion("free_delivery", code=f"C{n}").code for n in range(MAX_CODES + 1)]
    cart = Cart.objects.create(household=household, codes=codes[1:])
    with pytest.raises(Refusal, match="codes at most"):
        services.add_code(cart, codes[0], Till(timezone.now()))
    assert cart.codes == codes[1:]


def test_a_quote_adds_up_repeated_lines_and_stores_nothing(guest_api, bread):
    def quote(*lines):
        body = {"lines": [{"sku": sku, "quantity": quantity} for sku, quantity in lines]}
        return guest_api.post("/api/v1/quote/", body)

    assert quote((bread.sku, 1), (bread.sku, 2)).json()["total"] == "7.50"
    assert quote((bread.sku, 999), (bread.sku, 1)).status_code == 400
    assert quote(("unknown", 1)).status_code == 400
    assert not Cart.objects.exists()


def test_only_old_guest_carts_are_forgotten(household):
    old = timezone.now() - timedelta(days=91)
    Cart.objects.create(created_at=old)
    kept = {Cart.objects.create(), Cart.objects.create(household=household, created_at=old)}
    forget_guests()
    assert set(Cart.objects.all()) == kept
