import re
from datetime import timedelta

import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains
from rest_framework.test import APIClient

from shop.clients.models import ApiToken
from shop.clients.scopes import Scope, needed_scope
from shop.clients.tasks import forget_old_calls
from shop.clients.tokens import MAX_TOKENS, issue_token
from tests import factories
from tests.factories import PASSWORD

pytestmark = pytest.mark.django_db

TOKENS = "/api/v1/tokens/"


def sign_in(api, user, **fields):
    return api.post(TOKENS, {"email": user.email.upper(), "password": PASSWORD} | fields)


def bearer(secret):
    return APIClient(headers={"Authorization": f"Bearer {secret}"})


def test_a_token_is_stored_hashed_and_works_until_it_is_given_up(guest_api, user):
    secret = sign_in(guest_api, user).json()["token"]
    assert secret[7:] not in str(ApiToken.objects.values().get())
    api = bearer(secret)
    assert api.get("/api/v1/orders/").status_code == 200
    assert api.delete(f"{TOKENS}current/").status_code == 204
    assert api.get("/api/v1/orders/").status_code == 401
    assert sign_in(api, user).status_code == 201


def test_a_new_password_ends_tokens(api, user):
    user.set_password("another long password")
    user.save()
    assert api.get("/api/v1/orders/").status_code == 401


def test_a_closed_account_has_no_tokens_and_gets_none(api, guest_api, user):
    user.is_active = False
    user.save()
    assert api.get("/api/v1/orders/").status_code == 401
    assert sign_in(guest_api, user).status_code == 400


def test_guessing_passwords_is_stopped(guest_api, user):
    codes = [sign_in(guest_api, user, password="wrong").status_code for _ in range(7)]
    assert (codes[0], codes[-1]) == (400, 429)
    refused = sign_in(guest_api, user)
    assert (refused.status_code, refused["Retry-After"]) == (429, "300")


def test_staff_power_has_to_be_asked_for(guest_api, admin_user):
    usual = bearer(sign_in(guest_api, admin_user).json()["token"])
    assert usual.get("/api/v1/staff/recalls/").json()["code"] == "missing_scope"
    asked = bearer(sign_in(guest_api, admin_user, scopes=["staff:read"]).json()["token"])
    assert asked.get("/api/v1/staff/recalls/").status_code == 200


def test_a_shopper_gets_no_staff_scope(guest_api, user):
    assert sign_in(guest_api, user, scopes=["staff:read"]).json()["code"] == "not_staff"


def test_a_token_loses_what_its_account_loses(admin_user):
    api = factories.api_client(admin_user)
    admin_user.is_staff = False
    admin_user.save()
    assert api.get("/api/v1/staff/recalls/").status_code == 403


def test_a_token_cannot_make_another(api):
    assert api.post(TOKENS, {"name": "Copy"}).status_code == 400
    assert ApiToken.objects.count() == 1


@pytest.mark.parametrize(
    ("method", "path", "scope"),
    [
        ("GET", "cart/", Scope.SHOP_READ),
        ("POST", "quote/", Scope.SHOP_READ),
        ("DELETE", "cart/", Scope.SHOP_WRITE),
        ("PUT", "cart/lines/quote/", Scope.SHOP_WRITE),
        ("GET", "household/members/", Scope.ACCOUNT),
        ("GET", "something-new/", Scope.ACCOUNT),
        ("GET", "staff/something-new/", Scope.STAFF_READ),
        ("POST", "staff/something-new/", Scope.STAFF_WRITE),
        ("DELETE", "tokens/current/", None),
    ],
)
def test_the_path_and_the_method_give_the_scope(method, path, scope):
    assert needed_scope(f"/api/v1/{path}", method) == scope


def test_a_token_ends_when_it_said_it_would(guest_api, user):
    tomorrow = timezone.now() + timedelta(days=1)
    api = bearer(sign_in(guest_api, user, expires_at=tomorrow).json()["token"])
    assert api.get(TOKENS).status_code == 200
    ApiToken.objects.update(expires_at=timezone.now())
    assert api.get(TOKENS).status_code == 401
    forget_old_calls()
    assert not ApiToken.objects.exists()
    assert sign_in(guest_api, user, expires_at=timezone.now()).json()["code"] == "already_expired"


def test_tokens_are_listed_with_their_last_use_and_revoked(api, user):
    other, secret = issue_token(user, [Scope.SHOP_READ], "Fridge")
    fridge, own = api.get(TOKENS).json()["results"]
    assert (fridge["name"], fridge["scopes"]) == ("Fridge", ["shop:read"])
    assert fridge["last_used_at"] is None
    assert own["last_used_at"] is not None
    assert api.delete(f"{TOKENS}{other.pk}/").status_code == 204
    assert bearer(secret).get("/api/v1/cart/").status_code == 401


def test_idle_tokens_make_room_for_new(user):
    busy, _ = issue_token(user)
    for _ in range(MAX_TOKENS + 3):
        ApiToken.objects.filter(pk=busy.pk).update(last_used_at=timezone.now())
        issue_token(user)
    assert user.api_tokens.count() == MAX_TOKENS
    assert user.api_tokens.contains(busy)


def test_the_page_shows_a_new_token_once_and_revokes_it(shopper):
    form = {"name": "<b>Fridge</b>", "scopes": ["shop:read"], "days": 7, "password": PASSWORD}
    made = shopper.post("/account/tokens/", form)
    [secret] = re.findall(r'value="(larder_\S+)"', made.text)
    assert bearer(secret).get("/api/v1/cart/").status_code == 200
    page = shopper.get("/account/tokens/")
    assertContains(page, "&lt;b&gt;Fridge")
    assertNotContains(page, secret)
    shopper.post(f"/account/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert bearer(secret).get("/api/v1/cart/").status_code == 401


@pytest.mark.parametrize("wrong", [{"password": "wrong"}, {"scopes": ["staff:write"]}])
def test_the_page_needs_the_password_and_a_scope_that_is_the_accounts(shopper, wrong):
    form = {"name": "Fridge", "scopes": ["shop:read"], "days": 0, "password": PASSWORD}
    assertContains(shopper.post("/account/tokens/", form | wrong), "errorlist")
    assert not ApiToken.objects.exists()


def test_an_admin_sees_and_revokes_tokens_but_makes_none(admin_client, user):
    token, _ = issue_token(user, name="Fridge")
    root = "/admin/clients/apitoken/"
    assertContains(admin_client.get(root), "Fridge")
    assertNotContains(admin_client.get(f"{root}{token.pk}/change/"), token.password_stamp)
    assert admin_client.get(f"{root}add/").status_code == 403
    admin_client.post(f"{root}{token.pk}/delete/", {"post": "yes"})
    assert not ApiToken.objects.exists()
