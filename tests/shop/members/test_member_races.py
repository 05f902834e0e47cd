from concurrent.futures import ThreadPoolExecutor
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection, transaction

from shop.accounts.models import Household, User
from shop.cart.models import Cart
from shop.core.locks import lock_one
from tests import factories
from tests.factories import PASSWORD
from tests.shop.accounts.letters import verified_user
from tests.shop.members.sharing import invite, join
from tests.shop.orders.racing import Bystander, locking, outcomes, race

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_broker")]


def deleting(user):
    return factories.api_client(user), "/api/v1/account/delete/", {"password": PASSWORD}


def test_two_who_accept_each_others_invitations_end_up_in_one_household():
    first, second = verified_user(), verified_user()
    requests = [
        (factories.api_client(guest), "/api/v1/household/join/", {"key": invite(host, guest.email)})
        for host, guest in [(first, second), (second, first)]
    ]
    assert outcomes(race(requests)) == {204: 1, "bad_link": 1}
    assert len({user.household_id for user in User.objects.all()}) == 1


def test_the_last_two_members_deleting_at_once_leave_no_household_behind():
    host = verified_user()
    guest = join(factories.user(), host)
    assert outcomes(race([deleting(host), deleting(guest)])) == {204: 2}
    assert not Household.objects.filter(erased=False).exists()


def test_two_admins_deleting_at_once_leave_one():
    admins = [factories.user(is_staff=True, is_superuser=True) for _ in range(2)]
    assert outcomes(race([deleting(each) for each in admins])) == {204: 1, "last_admin": 1}


@pytest.mark.parametrize("things", ["orders", "customers"])
def test_an_import_that_attaches_history_lets_a_waiting_checkout_through(things, tmp_path):
    user, milk = verified_user(), factories.product()
    home = user.household
    cart = Cart.objects.create(household=home)
    file = tmp_path / "file.csv"
    file.write_text(
        "household,email,order,date,sku,quantity\n"
        f"{home.reference},,1,2024-03-01,{milk.sku},1\nOLD,{user.email},2,2024-03-08,{milk.sku},1\n"
    )

    @transaction.atomic
    def lock_as_a_checkout_does():
        lock_one(Cart.objects.all(), cart.pk)
        lock_one(Household.objects.all(), home.pk)

    with ThreadPoolExecutor(1) as threads:
        checkout = Bystander(threads, lock_as_a_checkout_does)

        def once_households_are_locked(execute, sql, *arguments):
            result = execute(sql, *arguments)
            if locking(Household)(sql) and not hasattr(checkout, "future"):
                checkout()
            return result

        with connection.execute_wrapper(once_households_are_locked):
            call_command(f"import_{things}", file, stdout=StringIO())
        checkout.future.result()
    assert Household.objects.get(reference="OLD").merged_into == home
