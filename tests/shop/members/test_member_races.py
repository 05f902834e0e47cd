import pytest

from shop.accounts.models import Household, User
from tests import factories
from tests.factories import PASSWORD
from tests.shop.accounts.letters import verified_user
from tests.shop.members.sharing import invite, join
from tests.shop.orders.racing import outcomes, race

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
