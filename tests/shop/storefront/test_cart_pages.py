import pytest
from pytest_django.asserts import assertContains, assertRedirects

from shop.cart.models import Cart
from tests import factories

pytestmark = pytest.mark.django_db
HTMX = {"HX-Request": "true"}


def tap(client, action, product, **options):
    return client.post("/cart/change/", {"change": f"{action}:{product.pk}"}, **options)


def test_looking_around_stores_nothing(client):
    factories.product()
    assert client.get("/").status_code == 200
    assert not Cart.objects.exists()
    assert "sessionid" not in client.cookies


def test_one_request_updates_stepper_cart_and_offers(client):
    milk, oats = factories.product("Milk", 150), factories.product("Oats", 200)
    factories.promotion(products=[oats], percent=10)
    tap(client, "more", milk)
    response = tap(client, "more", milk, headers=HTMX)
    for part in (f"[data-slot='{milk.pk}']", "innerHTML:#cart", "$3.00", "Oats", "10% off"):
        assertContains(response, part)


def test_less_and_remove(client):
    milk = factories.product()
    for action in ("more", "more", "more", "less"):
        tap(client, action, milk)
    assert Cart.objects.get().quantities() == {milk.pk: 2}
    tap(client, "remove", milk)
    assert Cart.objects.get().quantities() == {}


def test_a_refusal_is_shown(client):
    milk = factories.product(stock=1)
    tap(client, "more", milk)
    assertContains(tap(client, "more", milk, headers=HTMX), "We only have 1 of Milk.")


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("/offers/?page=2", "/offers/?page=2#p%d"),
        ("//elsewhere.invalid/", "/cart/"),
        ("", "/cart/"),
    ],
)
def test_without_a_script_the_form_returns_to_this_shop(client, target, expected):
    pk = factories.product().pk
    data = {"change": f"more:{pk}", "next": target}
    assertRedirects(client.post("/cart/change/", data), expected.replace("%d", str(pk)))


@pytest.mark.parametrize("change", ["", "more", "more:x", "more:-1", "eat:1", "more:" + "9" * 30])
def test_a_malformed_change_is_refused(client, change):
    assert client.post("/cart/change/", {"change": change}).status_code == 400


def test_filling_twice_adds_once_and_names_what_is_short(client):
    milk, eggs = factories.product("Milk"), factories.product("Eggs", stock=1)
    data = {"line-1": f"{milk.pk}:2", "line-2": f"{eggs.pk}:3", "line-3": ""}
    client.post("/cart/fill/", data)
    assertContains(client.post("/cart/fill/", data, headers=HTMX), "We only have 1 of Eggs.")
    assert Cart.objects.get().quantities() == {milk.pk: 2, eggs.pk: 1}


def test_a_code_is_applied_and_removed(client):
    tap(client, "more", factories.product(price=1000))
    factories.promotion("basket_percent_off", percent=10, code="TEN")
    assertContains(client.post("/cart/code/", {"code": " ten "}, headers=HTMX), "$9.00")
    assertContains(client.post("/cart/code/", {"code": "nope"}, headers=HTMX), "do not know")
    client.post("/cart/code/", {"remove": "TEN"})
    assert Cart.objects.get().codes == []


def test_the_cart_gives_the_tiles_unit_price_whatever_the_lines_rounding(client):
    beef = factories.product("Beef", 279, sold_by="weight")
    factories.promotion(products=[beef], percent=35)
    assertContains(tap(client, "more", beef, headers=HTMX), "$1.81/kg")
