from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone
from pytest_django.asserts import assertContains
from rest_framework.test import APIClient

from shop.cart.api import QuoteView
from shop.cart.codes import GUESSES
from shop.clients.tasks import forget_old_calls
from shop.clients.throttling import CALLS, LARGE_GUEST_CALLS
from shop.core.models import Tally
from shop.core.parsing import MAX_BODY_BYTES
from tests import factories
from tests.shop.orders.racing import outcomes, race

pytestmark = pytest.mark.django_db

SHOP, QUOTE = "/api/v1/shop/", "/api/v1/quote/"
HERE = "127.0.0.1"


def quote(api, *codes, **more):
    return api.post(QUOTE, {"lines": [], "codes": codes, **more})


def test_past_the_rate_a_client_is_told_how_long_to_wait(guest_api):
    CALLS.spend(HERE, CALLS.limit - 1)
    assert guest_api.get(SHOP).status_code == 200
    refused = guest_api.get(SHOP)
    assert (refused.status_code, refused.json()["code"]) == (429, "throttled")
    assert 0 < int(refused["Retry-After"]) <= 60
    Tally.objects.update(ends_at=timezone.now() - timedelta(seconds=1))
    assert guest_api.get(SHOP).status_code == 200


def test_accounts_and_addresses_are_counted_apart(guest_api, api, user):
    CALLS.spend(HERE, CALLS.limit)
    assert guest_api.get(SHOP, headers={"X-Forwarded-For": "nonsense"}).status_code == 429
    assert guest_api.get(SHOP, REMOTE_ADDR="192.0.2.1").status_code == 200
    assert api.get(SHOP).status_code == 200
    CALLS.spend(f"account {user.pk}", CALLS.limit - 1)
    assert factories.api_client(user).get(SHOP, REMOTE_ADDR="192.0.2.2").status_code == 429


def test_an_ipv6_network_is_one_caller(guest_api):
    CALLS.spend("2001:db8::/64", CALLS.limit)
    assert guest_api.get(SHOP, REMOTE_ADDR="2001:db8::1:2").status_code == 429
    assert guest_api.get(SHOP, REMOTE_ADDR="2001:db8:0:1::2").status_code == 200


def test_a_guests_large_calls_have_a_lower_rate(guest_api, api):
    LARGE_GUEST_CALLS.spend(HERE, LARGE_GUEST_CALLS.limit)
    assert quote(guest_api, padding="x" * 1000).status_code == 429
    assert quote(guest_api).status_code == 200
    assert quote(api, padding="x" * 1000).status_code == 200


@pytest.mark.django_db(transaction=True)
def test_calls_that_arrive_together_are_all_counted():
    factories.shop()
    CALLS.spend(HERE, CALLS.limit - 5)
    answers = race([(APIClient(), QUOTE, {"lines": []}) for _ in range(12)])
    assert outcomes(answers) == {200: 5, 429: 7}


def test_counting_writes_no_log_and_is_swept(guest_api):
    with connection.cursor() as cursor:
        cursor.execute("SELECT relpersistence FROM pg_class WHERE relname = 'core_tally'")
        assert cursor.fetchone() == ("u",)
    Tally.objects.create(key="old", count=1, ends_at=timezone.now() - timedelta(seconds=1))
    guest_api.get(SHOP)
    forget_old_calls()
    assert Tally.objects.get().key == f"calls {HERE}"


def test_guessing_codes_is_stopped_in_quotes_carts_and_pages_alike(client, guest_api):
    factories.promotion("basket_percent_off", percent=10, code="RIGHT")
    GUESSES.spend(HERE, GUESSES.limit - 4)
    assert quote(guest_api, "A", "B").status_code == 200
    assert guest_api.put("/api/v1/cart/codes/C/").status_code == 409
    assertContains(client.post("/cart/code/", {"code": "D"}, follow=True), "do not know")
    assert quote(guest_api, "RIGHT").status_code == 200

    assert quote(guest_api, "E").status_code == 429
    assert quote(guest_api, "RIGHT").status_code == 429
    assert guest_api.put("/api/v1/cart/codes/RIGHT/").status_code == 429
    assertContains(client.post("/cart/code/", {"code": "RIGHT"}, follow=True), "too many tries")
    assert quote(guest_api).status_code == 200


def test_one_mistyped_code_is_one_guess_however_often_it_is_sent(guest_api):
    GUESSES.spend(HERE, GUESSES.limit - 1)
    assert [quote(guest_api, "TYPO").status_code for _ in range(3)] == [200] * 3


def test_a_view_can_ask_for_a_larger_body(guest_api, monkeypatch):
    assert quote(guest_api, padding="x" * MAX_BODY_BYTES).status_code == 413
    monkeypatch.setattr(QuoteView, "max_body_bytes", 4_000_000, raising=False)
    assert quote(guest_api, padding="x" * 3_000_000).status_code == 200
