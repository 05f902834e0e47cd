from datetime import date

import pytest
from django.contrib.admin.models import LogEntry
from django.core.management import call_command

from shop.accounts import credentials, verification
from shop.accounts.models import Household
from shop.mail.models import Mail
from shop.members.attaching import attach_verified
from shop.orders.models import Order
from shop.standing.schedule import standing_of
from tests import factories
from tests.shop.accounts.letters import last_key, verified_user
from tests.shop.fulfilment.work import staff
from tests.shop.standing import weeks

pytestmark = pytest.mark.django_db


def imported(email="", reference="C1"):
    household = Household.objects.create(reference=reference, email=email, name="Flat 1")
    factories.past_order(household, date(2024, 3, 1), {factories.product(): 1})
    factories.address(household)
    return household


def verify(user):
    verification.send_verification(user)
    verification.confirm_address(user, last_key(user.email))
    user.refresh_from_db()


def test_history_arrives_when_the_address_is_verified_and_no_sooner(user):
    old, strangers = imported(user.email), imported("other@example.com", "C2")
    assert attach_verified([old.pk]) == 0
    verify(user)
    home = user.household
    assert (home.orders.count(), home.addresses.count(), home.name) == (1, 1, "Flat 1")
    assert home.revision > 0
    assert strangers.orders.exists()


def test_an_import_finds_accounts_that_are_verified_already():
    user = verified_user()
    ids = [imported(user.email).pk, imported("", "C2").pk]
    assert (attach_verified(ids), attach_verified(ids)) == (1, 0)
    assert user.household.orders.count() == 1


def test_a_household_that_has_an_account_is_never_taken_by_address(user):
    other = factories.user(household=imported(user.email))
    verify(user)
    assert other.household.orders.exists()


def test_importing_again_after_attaching_doubles_nothing(user, tmp_path):
    sku = factories.product().sku
    file = tmp_path / "orders.csv"
    file.write_text(
        f"household,order,date,sku,quantity\nA,1,2024-03-01,{sku},1\nB,1,2024-03-08,{sku},2\n"
    )
    call_command("import_orders", file, verbosity=0)
    Household.objects.filter(reference__in="AB").update(email=user.email)
    verify(user)
    before = set(user.household.orders.values_list("pk", "number"))
    assert {number for _, number in before} == {"1", "B/1"}

    file.write_text(file.read_text() + f"A,2,2024-03-15,{sku},1\n")
    call_command("import_orders", file, verbosity=0)
    assert before < set(user.household.orders.values_list("pk", "number"))
    assert Order.objects.count() == 3


@pytest.mark.parametrize("start_afresh", [False, True])
def test_a_squatters_standing_order_stops_when_the_owner_takes_over(user, start_afresh):
    factories.shop(time_zone="Europe/Berlin")
    factories.slot_pattern(weekdays=[3])
    weeks.start(user.household, {factories.product(stock=9): 1})
    imported(user.email)
    credentials.request_reset("guest", user.email)
    key = last_key(user.email)
    owner = credentials.reset_password("guest", key, "my own password", start_afresh=start_afresh)
    assert owner.household.orders.count() == 1
    standing = standing_of(user.household)
    assert standing is None if start_afresh else not standing.is_active
    assert Mail.objects.filter(subject__contains="paused").exists() != start_afresh


def test_staff_attach_by_hand_in_the_admin_and_it_is_logged(admin_client, admin_user, user):
    old, url = imported(), "/admin/accounts/household/"
    chosen = {"action": "attach", "_selected_action": [old.pk]}
    assert "same person" in admin_client.post(url, chosen).text
    chosen["confirmed"] = "yes"
    unknown = admin_client.post(url, chosen | {"email": "no@example.com"}, follow=True)
    assert "No account" in unknown.text
    admin_client.post(url, chosen | {"email": user.email})
    assert user.household.orders.count() == 1
    assert [entry.user for entry in LogEntry.objects.all()] == [admin_user] * 2


def test_attaching_by_api_needs_the_permission_and_an_unclaimed_household(api, user):
    imported()
    url, body = "/api/v1/staff/households/C1/attach/", {"email": user.email}
    for refused in (api, factories.api_client(staff("view_household"))):
        assert refused.post(url, body).status_code == 403
    allowed = factories.api_client(staff("change_household"))
    assert allowed.post(url, body).status_code == 204
    assert allowed.post(url, body).json()["code"] == "not_unclaimed"
