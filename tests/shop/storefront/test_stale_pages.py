import re

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from shop.cart.models import Cart
from shop.cart.services import REMEMBERED_TAPS, step_quantity
from tests import factories

pytestmark = pytest.mark.django_db


def shown(client):
    return re.search(r'name="shown" value="([^"]*)"', client.get("/cart/").text)[1]


def send(client, change, seen="0", **fields):
    headers = {"HX-Request": "true", "Cart-Shown": seen}
    return client.post("/cart/change/", {"change": change, **fields}, headers=headers)


def test_a_tap_that_is_sent_again_counts_once(client):
    milk = factories.product()
    for key in (7, 8, 7):
        send(client, f"more:{milk.pk}", key=key)
    assert Cart.objects.get().quantities() == {milk.pk: 2}


def test_a_cart_remembers_only_its_latest_taps(household):
    milk = factories.product()
    cart = factories.cart(household, {milk: 1})
    Cart.objects.update(taps=list(range(1, REMEMBERED_TAPS + 1)))
    step_quantity(cart, milk, 1, key=999)
    assert Cart.objects.get().taps == [*range(2, REMEMBERED_TAPS + 1), 999]


def test_a_double_tap_on_add_three_adds_three(client):
    milk = factories.product()
    for key in (1, 2):
        send(client, f"more:{milk.pk}:3", key=key)
    assert Cart.objects.get().quantities() == {milk.pk: 3}


def test_a_page_is_sent_only_what_has_changed(shopper, household):
    milk, oats, tea = (factories.product(name) for name in ("Milk", "Oats", "Tea"))
    factories.cart(household, {milk: 1, oats: 1})
    headers = {"Cart-Shown": shown(shopper)}
    assert shopper.get("/cart/now/", headers=headers).status_code == 204
    factories.cart(household, {oats: 0, tea: 2})
    slots = re.findall(r"data-slot='(\d+)'", shopper.get("/cart/now/", headers=headers).text)
    assert set(map(int, slots)) == {oats.pk, tea.pk}


def test_only_a_change_from_elsewhere_is_remarked_on(shopper, household):
    milk, oats = factories.product("Milk"), factories.product("Oats")
    assertNotContains(send(shopper, f"more:{milk.pk}", shown(shopper)), "somewhere else")
    assertContains(send(shopper, f"more:{oats.pk}", seen="0"), "somewhere else")


def test_emptying_leaves_what_the_page_did_not_show(shopper, household):
    milk, oats = factories.product("Milk"), factories.product("Oats")
    cart = factories.cart(household, {milk: 2})
    seen = shown(shopper)
    factories.cart(household, {oats: 1})
    shopper.post("/cart/clear/", {"shown": seen})
    assert cart.quantities() == {oats.pk: 1}


@pytest.mark.parametrize("seen", ["0 x", "0 1:", "0 1:-1", "0 " + "9" * 30 + ":1"])
def test_a_malformed_cart_is_refused(client, seen):
    assert client.get("/cart/now/", headers={"Cart-Shown": seen}).status_code == 400


def test_a_page_drawn_for_an_account_changes_no_other_cart(client, user):
    change = {"change": f"more:{factories.product().pk}"}
    headers = {"Page-For": str(user.pk)}
    assert client.post("/cart/change/", change, headers=headers).status_code == 409
    client.force_login(factories.user())
    assert client.post("/cart/change/", change, headers=headers).status_code == 409
    assert not Cart.objects.exists()
