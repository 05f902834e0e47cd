from datetime import timedelta

import pytest
from django.test import Client

from shop.accounts import limits, verification
from shop.accounts.models import User
from shop.core.rates import Rate
from shop.mail.models import Mail
from tests import factories
from tests.factories import PASSWORD
from tests.shop.accounts.letters import last_key, last_link, verified_user

pytestmark = pytest.mark.django_db

NEW = "new@example.com"
OTHER_PASSWORD = "quite another password"


def sign_up(client, email=NEW, password=PASSWORD, query=""):
    return client.post(f"/accounts/signup/{query}", {"email": email, "password": password})


def fresh(user):
    return User.objects.get(pk=user.pk)


def signed_in(client):
    return client.get("/account/").status_code == 200


def test_a_new_account_is_signed_in_at_once_and_verified_by_its_link(client, settings):
    settings.SITE_URL = "https://shop.example.com"
    assert sign_up(client, "New@Example.com", query="?next=/checkout/").url == "/checkout/"
    link = last_link(NEW)
    assert signed_in(client)
    assert link.startswith("https://shop.example.com/accounts/confirm-email/")
    assert NEW in client.get(link).text
    assert not User.objects.get().is_verified
    client.post(link)
    assert User.objects.get().is_verified


def test_signing_up_never_leads_to_another_site(client):
    assert sign_up(client, query="?next=https://example.org/").url == "/"


def test_a_weak_password_or_a_taken_address_is_refused(client, user):
    assert "too short" in sign_up(client, password="abc").text
    assert "has an account" in sign_up(client, user.email.upper()).text
    assert User.objects.get() == user
    assert not Mail.objects.exists()


def test_clicking_a_strangers_link_verifies_nothing(client, user):
    sign_up(Client())
    assert "sign in first" in client.post(last_link(NEW)).text
    client.force_login(user)
    assert "another account" in client.post(last_link(NEW)).text
    assert not any(each.is_verified for each in User.objects.all())


def test_a_link_runs_out(client, monkeypatch):
    sign_up(client)
    monkeypatch.setattr(verification, "LINK_LIFETIME", timedelta(seconds=-1))
    assert "run out" in client.post(last_link(NEW)).text


def test_the_true_owner_takes_an_address_back_and_the_squatter_keeps_nothing(client):
    squatter = Client()
    sign_up(squatter)
    account = User.objects.get()
    factories.address(account.household)
    squatter.post("/accounts/email/", {"email": "squatter@example.com", "password": PASSWORD})

    client.post("/accounts/password/reset/", {"email": NEW})
    link = last_link(NEW)
    squatter.post("/accounts/password/change/", {"password": PASSWORD, "new_password": "x y z 1 2"})
    token = factories.api_client(fresh(account))
    client.post(link, {"new_password": OTHER_PASSWORD, "start_afresh": "on"})

    assert signed_in(client)
    assert fresh(account).is_verified
    assert not fresh(account).household.addresses.exists()
    assert not signed_in(squatter)
    assert "run out" in client.get(link).text
    assert token.get("/api/v1/account/").status_code == 401
    client.post(last_link("squatter@example.com"))
    assert fresh(account).email == NEW


def test_a_reset_link_works_once_and_keeps_a_verified_household(guest_api, client):
    user = verified_user()
    guest_api.post("/api/v1/accounts/reset/", {"email": user.email.upper()})
    body = {"key": last_key(user.email), "new_password": OTHER_PASSWORD, "start_afresh": True}
    url = "/api/v1/accounts/reset/confirm/"
    weak = guest_api.post(url, body | {"new_password": "123"})
    assert list(weak.json()["errors_by_field"]) == ["new_password"]
    assert guest_api.post(url, body).status_code == 204
    assert guest_api.post(url, body).json()["code"] == "bad_link"
    assert fresh(user).check_password(OTHER_PASSWORD)
    assert fresh(user).household == user.household
    assert "just been changed" in Mail.objects.latest("pk").body


@pytest.mark.parametrize("key", ["x", "1-x", "²-x", "9" * 5000 + "-x", "-"])
def test_a_mangled_reset_link_says_so(client, key):
    assert "run out" in client.get(f"/accounts/password/reset/key/{key}/").text


def test_a_reset_does_not_tell_who_has_an_account_and_cannot_flood_a_mailbox(guest_api, user):
    def answers(email):
        asked = (guest_api.post("/api/v1/accounts/reset/", {"email": email}) for _ in range(6))
        return [response.status_code for response in asked]

    assert answers(user.email) == answers(NEW) == [204] * 5 + [429]
    assert [mail.recipient for mail in Mail.objects.all()] == [user.email] * 5


def test_an_address_changes_only_by_password_and_link(shopper, user):
    assert (
        "not your password"
        in shopper.post("/accounts/email/", {"email": NEW, "password": "x"}).text
    )
    shopper.post("/accounts/email/", {"email": NEW, "password": PASSWORD})
    assert fresh(user).email == user.email
    shopper.post(last_link(NEW))
    assert (fresh(user).email, fresh(user).is_verified) == (NEW, True)
    assert NEW in Mail.objects.get(recipient=user.email).body


def test_only_its_mailbox_learns_that_an_address_is_taken(api, user):
    other = factories.user()
    for email in (other.email, NEW):
        body = {"email": email, "password": PASSWORD}
        assert api.post("/api/v1/account/email/", body).status_code == 204
    assert "has one already" in Mail.objects.get(recipient=other.email).body
    key = last_key(NEW)
    User.objects.create_user(NEW)
    assert api.post("/api/v1/account/verify/", {"key": key}).json()["code"] == "address_taken"


def test_an_address_that_staff_change_is_no_longer_verified():
    user = verified_user()
    User.objects.update(email=NEW)
    assert not fresh(user).is_verified


def test_a_new_password_keeps_this_browser_and_ends_the_others(shopper, user):
    other = Client()
    other.force_login(user)
    body = {"password": PASSWORD, "new_password": OTHER_PASSWORD}
    assert shopper.post("/accounts/password/change/", body).url == "/account/"
    assert (signed_in(shopper), signed_in(other)) == (True, False)


def test_a_client_signs_up_verifies_and_changes_its_password(guest_api):
    made = guest_api.post("/api/v1/accounts/", {"email": NEW, "password": PASSWORD})
    assert (made.status_code, made.json()["verified"]) == (201, False)
    again = guest_api.post("/api/v1/accounts/", {"email": NEW, "password": PASSWORD})
    assert list(again.json()["errors_by_field"]) == ["email"]
    api = factories.api_client(User.objects.get())
    assert api.post("/api/v1/account/verify/resend/").status_code == 204
    assert Mail.objects.count() == 2
    assert api.post("/api/v1/account/verify/", {"key": last_key(NEW)}).json()["verified"]
    body = {"password": PASSWORD, "new_password": OTHER_PASSWORD}
    assert api.post("/api/v1/account/password/", body).status_code == 204
    assert User.objects.get().check_password(OTHER_PASSWORD)


def test_guessing_the_password_with_a_stolen_token_is_stopped(api):
    def attempt(password):
        body = {"password": password, "new_password": OTHER_PASSWORD}
        return api.post("/api/v1/account/password/", body).status_code

    assert {attempt("wrong") for _ in range(limits.PASSWORD_CHECKS.limit)} == {400}
    assert attempt(PASSWORD) == 429


def test_page_and_api_share_the_limit_on_signing_up(client, guest_api, monkeypatch):
    monkeypatch.setattr(limits, "SIGN_UPS", Rate("sign-ups", 1, limits.HOUR))
    guest_api.post("/api/v1/accounts/", {"email": "first@example.com", "password": PASSWORD})
    assert "too many tries" in sign_up(client).text
    assert User.objects.count() == 1


def test_guessing_on_the_sign_in_page_is_stopped(client, user):
    for password in ["wrong"] * 5 + [PASSWORD]:
        page = client.post("/accounts/login/", {"login": user.email, "password": password})
    assert "Too many failed" in page.text
    assert not signed_in(client)


def test_each_new_account_does_not_bring_a_new_allowance_of_sign_ups(client, monkeypatch):
    monkeypatch.setattr(limits, "SIGN_UPS", Rate("sign-ups", 2))
    for number in range(3):
        sign_up(client, f"stranger{number}@example.com")
    assert Mail.objects.count() == 2


def test_signing_up_again_and_again_cannot_flood_a_mailbox():
    for _ in range(7):
        assert sign_up(Client()).status_code == 302
        User.objects.all().delete()
    assert Mail.objects.count() == 5
