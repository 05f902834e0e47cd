from django.apps import apps
from django.conf import settings
from django.utils import timezone

from shop.accounts import limits
from shop.accounts.models import Household, User
from shop.privacy.download import personal_data
from tests import factories
from tests.shop.accounts.letters import last_key, verified_user
from tests.shop.fulfilment.work import deliver, due_order, pick
from tests.shop.members.sharing import invite, join

# django-allauth's tables, which stay empty: the shop verifies addresses itself.
UNUSED = {"account.EmailAddress", "account.EmailConfirmation"}


def models_about_people():
    found = {Household, User}
    while more := {
        model
        for model in set(apps.get_models()) - found
        for field in (*model._meta.concrete_fields, *model._meta.many_to_many)
        if field.related_model in found
        and f"{model._meta.label}.{field.name}" not in settings.STAFF_RECORDS
    }:
        found |= more
    return {model._meta.concrete_model._meta.label for model in found}


def test_every_model_that_points_at_a_person_is_in_the_download():
    """If this fails, add the model to config/settings/personal_data.py."""
    listed = {label for label, *_ in settings.PERSONAL_DATA.values()}
    assert models_about_people() - listed - UNUSED - {"demo.Sample"} == set()


def test_the_download_has_the_households_data_and_nobody_elses(grocery, client):
    user, milk = grocery.cook, grocery["Whole milk"]
    order = due_order(user.household, {milk: 2}, note="Ring twice")
    pick(order, milk, 2)
    deliver(order)
    user.household.lists.create(name="Weekly", text="crème fraîche")
    client.force_login(user)

    response = client.post("/account/download/")

    data = response.json()
    assert "attachment" in response["Content-Disposition"]
    assert data["account"][0]["email"] == user.email
    assert (len(data["orders"]), data["orders"][-1]["note"]) == (9, "Ring twice")
    assert data["order_slots"][0]["orders__number"] == order.number
    assert data["order_lines"][-1]["product__sku"] == milk.sku
    assert data["payments"][0]["amount"] == order.total
    assert data["lists"][0]["text"] == "crème fraîche"
    assert data["learned"]["chance_in_next_order"][milk.sku] > 0.5
    assert "Cat food" not in response.text
    assert user.password not in response.text


def test_the_download_gives_a_member_no_way_into_another_account(api, user):
    host = verified_user()
    factories.api_client(host)
    join(user, host)
    invite(host, "third@example.com")
    text = api.post("/api/v1/account/download/").text
    for secret in (host.password, last_key("third@example.com"), host.api_tokens.get().digest):
        assert secret not in text
    assert len(personal_data(user, timezone.now())["api_tokens"]) == 1


def test_downloads_are_limited(api, user):
    limits.DOWNLOADS.spend(str(user.pk), limits.DOWNLOADS.limit)
    assert api.post("/api/v1/account/download/").status_code == 429
