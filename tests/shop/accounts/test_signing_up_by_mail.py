from datetime import timedelta

import pytest
from django.test import Client

from shop.accounts import signing_up
from shop.accounts.models import Household, User
from shop.cart.models import Cart
from shop.cart.visit import GUEST_CART
from shop.mail.models import Mail
from tests import factories
from tests.factories import PASSWORD
from tests.shop.accounts.letters import last_key, last_link

pytestmark = pytest.mark.django_db

NEW = "new@example.com"


@pytest.fixture(autouse=True)
def mail_server(settings):
    settings.SIGN_UP_BY_MAIL = True


def ask(client, email=NEW, query=""):
    return client.post(f"/accounts/signup/{query}", {"email": email})


def test_only_the_mailbox_learns_whether_an_address_has_an_account(user, guest_api):
    def answers(email):
        shown = ask(Client(), email)
        called = guest_api.post("/api/v1/accounts/", {"email": email, "password": PASSWORD})
        return shown.url, list(shown.cookies), called.status_code, called.content

    assert answers(user.email.upper()) == answers(NEW) == ("/accounts/signup/sent/", [], 202, b"")
    assert User.objects.get() == user
    assert last_link(user.email).endswith("/accounts/login/")


def test_the_link_makes_a_verified_account_with_its_cart_and_history(client):
    old = Household.objects.create(email=NEW)
    cart = Cart.objects.create()
    cart.lines.create(product=factories.product(), quantity=2)
    session = client.session
    session[GUEST_CART] = cart.pk
    session.save()
    sent = client.get(ask(client, "New@Example.com", "?next=/checkout/").url)
    assert "/accounts/login/?next=%2Fcheckout%2F" in sent.text
    assert NEW in client.get(last_link(NEW)).text
    assert "too short" in client.post(last_link(NEW), {"password": "abc"}).text
    assert not User.objects.exists()

    assert client.post(last_link(NEW), {"password": PASSWORD}).url == "/checkout/"
    user = User.objects.get()
    assert (user.is_verified, list(user.household.aliases.all())) == (True, [old])
    assert Cart.objects.get(household=user.household).lines.get().quantity == 2
    assert client.get("/account/").status_code == 200
    assert "has been used" in Client().post(last_link(NEW), {"password": "another one"}).text


def test_a_link_runs_out_and_never_leads_to_another_site(client, monkeypatch):
    ask(client, query="?next=https://example.org/")
    with monkeypatch.context() as later:
        later.setattr(signing_up, "LINK_LIFETIME", timedelta(seconds=-1))
        assert "run out" in client.get(last_link(NEW)).text
    assert client.post(last_link(NEW), {"password": PASSWORD}).url == "/"


def test_a_client_finishes_with_the_key_and_a_password_sent_earlier_opens_nothing(guest_api):
    guest_api.post("/api/v1/accounts/", {"email": NEW, "password": "a stranger's choice"})
    url, body = "/api/v1/accounts/signup/confirm/", {"key": last_key(NEW), "password": PASSWORD}
    assert guest_api.post(url, body | {"key": "forged"}).json()["code"] == "bad_link"
    made = guest_api.post(url, body)
    assert (made.status_code, made.json()["verified"]) == (201, True)
    assert User.objects.get().check_password(PASSWORD)


def test_asking_again_and_again_floods_no_mailbox_and_keeps_nobody_out(client):
    assert {ask(client).status_code for _ in range(7)} == {302}
    assert Mail.objects.count() == 5
    assert client.post(last_link(NEW), {"password": PASSWORD}).url == "/"
