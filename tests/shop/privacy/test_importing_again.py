"""A file that is older than a deletion, or than a parting, undoes neither."""

from datetime import date, timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.utils import timezone

from shop.accounts.models import PRESENT, Household
from shop.members.membership import leave
from shop.orders.models import Order
from shop.privacy.erasure import delete_account, delete_household
from tests import factories
from tests.shop.accounts.letters import verified_user
from tests.shop.members.sharing import join

pytestmark = pytest.mark.django_db

DAY = date(2024, 3, 1)


@pytest.fixture
def milk():
    return factories.product("Milk")


@pytest.fixture
def load(tmp_path):
    def load(kind, text):
        file = tmp_path / "file.csv"
        file.write_text(text)
        call_command(f"import_{kind}", file, stdout=(report := StringIO()))
        return report.getvalue()

    return load


def exported_orders():
    call_command("export_orders", stdout=(file := StringIO()))
    return file.getvalue()


@pytest.mark.parametrize("who", ["host", "user"])
@pytest.mark.parametrize("deleted", [False, True])
def test_orders_that_left_with_a_member_do_not_come_back(load, user, milk, who, deleted):
    host = verified_user()
    leaver = host if who == "host" else user
    factories.past_order(leaver.household, DAY, {milk: 1})
    shared = join(user, host).household
    earlier = exported_orders()
    delete_account(leaver, timezone.now()) if deleted else leave(leaver)

    load("orders", earlier)

    assert not shared.orders.exists()
    assert Order.objects.count() == (not deleted)


@pytest.mark.parametrize("named_by", ["C1,", ",{email}", "C2,{email}"])
def test_a_deleted_account_stays_deleted(load, milk, named_by):
    user = verified_user()
    load("customers", f"household,email,name\nC1,{user.email},Flat 1\n")
    delete_account(user, timezone.now())

    who = named_by.format(email=user.email)
    load("customers", f"household,email,name\n{who},Flat 1\nC3,,Flat 3\n")
    rows = "".join(f"{each},1,{DAY},{milk.sku},1\n" for each in (who, "C3,"))
    report = load("orders", f"household,email,order,date,sku,quantity\n{rows}")

    assert Household.objects.get(PRESENT) == Order.objects.get().household
    assert Order.objects.get().household.name == "Flat 3"
    assert "deleted" in report


def test_only_what_a_deleted_customer_buys_later_is_imported(load, milk):
    then = timezone.now() - timedelta(days=5)
    delete_household(Household.objects.create(reference="C1"), then)
    rows = f"C1,1,{DAY},{milk.sku},1\nC1,2,{timezone.localdate()},{milk.sku},1\n"
    for _ in range(2):
        load("orders", f"household,order,date,sku,quantity\n{rows}")
        assert Order.objects.get().number == "2"


def test_a_squatter_cannot_have_an_address_forgotten(load, user):
    delete_account(user, timezone.now())
    load("customers", f"household,email\nC1,{user.email}\n")
    assert Household.objects.get(PRESENT).email == user.email
