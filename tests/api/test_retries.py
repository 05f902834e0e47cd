from datetime import timedelta

import pytest
from django.utils import timezone

from shop.clients import idempotency
from shop.clients.models import Answer
from shop.clients.tasks import forget_old_calls
from shop.mail.models import Mail
from shop.orders.models import Order
from tests import factories
from tests.shop.orders.racing import race

pytestmark = pytest.mark.django_db

ORDERS = "/api/v1/orders/"
KEY = {"Idempotency-Key": "one"}


@pytest.fixture
def milk():
    return factories.product("Milk", 100, stock=100)


def checkout(household, milk):
    factories.cart(household, {milk: 2})
    seen = factories.checkout(household)
    return {
        "slot": seen.slot,
        "cart_token": seen.cart_token,
        "total": f"{seen.total / 100:.2f}",
        "address": seen.address.pk,
    }


def test_the_same_key_and_body_give_the_first_answer(api, household, milk):
    body = checkout(household, milk)
    first = api.post(ORDERS, body, headers=KEY)
    api.post(f"{ORDERS}{first.json()['id']}/cancel/")
    again = api.post(ORDERS, dict(reversed(body.items())), headers=KEY)
    assert (again.status_code, again.content) == (201, first.content)
    assert again["Idempotent-Replayed"] == "true"
    assert Order.objects.count() == 1


def test_the_same_key_with_another_body_is_refused(api, household, milk):
    api.post(ORDERS, checkout(household, milk), headers=KEY)
    refused = api.post(ORDERS, checkout(household, milk), headers=KEY)
    assert (refused.status_code, refused.json()["code"]) == (409, "key_reused")
    assert Order.objects.count() == 1


def test_a_refused_call_leaves_its_key_unused(api, household, milk):
    body = checkout(household, milk)
    assert api.post(ORDERS, body | {"total": "0.01"}, headers=KEY).json()["code"] == "total_changed"
    assert api.post(ORDERS, body, headers=KEY).status_code == 201


def test_each_account_has_its_own_keys(milk):
    for user in (factories.user(), factories.user()):
        answer = factories.api_client(user).post(
            ORDERS, checkout(user.household, milk), headers=KEY
        )
        assert answer.json()["id"] == user.household.orders.get().pk


@pytest.mark.parametrize("key", ["", "a b", "k" * 201])
def test_a_key_is_short_and_plain(api, household, milk, key):
    answer = api.post(ORDERS, checkout(household, milk), headers={"Idempotency-Key": key})
    assert "Idempotency-Key" in answer.json()["errors_by_field"]


def test_keys_are_capped_and_swept(api, household, milk, monkeypatch):
    monkeypatch.setattr(idempotency, "MAX_ANSWERS", 2)
    body = checkout(household, milk)
    for key in "abc":
        api.post(ORDERS, body, headers={"Idempotency-Key": key})
    Answer.objects.filter(key="b").update(created_at=timezone.now() - timedelta(hours=25))
    forget_old_calls()
    assert Answer.objects.get().key == "c"


def test_an_amendment_that_is_sent_again_is_made_once(api, household, milk):
    order = factories.order(household, {milk: 1})
    factories.cart(household, {milk: 2})
    url, change = f"{ORDERS}{order.pk}/", {"with_cart": True}
    draft = api.post(f"{url}preview/", change).json()
    assert [(line["sku"], line["quantity"]) for line in draft["lines"]] == [(milk.sku, 3)]
    body = change | {"version": order.version, "total": draft["total"]}
    first, again = (api.post(f"{url}amend/", body, headers=KEY) for _ in range(2))
    assert (again.status_code, again.content) == (200, first.content)
    assert api.post(f"{url}amend/", body).json()["code"] == "order_changed"
    assert Order.objects.get().quantities() == {milk.pk: 3}


@pytest.mark.django_db(transaction=True)
def test_duplicates_that_arrive_together_make_one_order(user, milk, no_broker):
    body = checkout(user.household, milk)
    clients = [factories.api_client(user) for _ in range(8)]
    for client in clients:
        client.credentials(HTTP_IDEMPOTENCY_KEY="one")
    answers = race([(client, ORDERS, body) for client in clients])
    assert {(each.status_code, each.content) for each in answers} == {(201, answers[0].content)}
    assert sum("Idempotent-Replayed" not in each for each in answers) == 1
    assert (Order.objects.count(), Mail.objects.count()) == (1, 1)


def test_every_way_into_the_cart_can_be_sent_twice(grocery):
    api, milk = factories.api_client(grocery.cook), grocery["Whole milk"]
    lines = {"lines": [{"sku": milk.sku, "quantity": 2}]}
    choice = {"text": "cat food", "sku": milk.sku, "quantity": 3}
    for method, path, body in [
        (api.put, f"cart/lines/{milk.sku}/", {"quantity": 2}),
        (api.post, "cart/lines/", lines),
        (api.post, "cart/fill/", lines),
        (api.post, "forecast/add/", None),
        (api.post, f"orders/{grocery.cook.household.orders.first().pk}/reorder/", None),
        (api.post, "lists/fill/", {"text": "2 spaghetti, cat food", "choices": [choice]}),
    ]:
        api.delete("/api/v1/cart/")
        carts = []
        for _ in range(2):
            assert method(f"/api/v1/{path}", body).status_code == 200
            carts.append(api.get("/api/v1/cart/").json()["lines"])
        assert carts[0] == carts[1] != [], path
