from datetime import time

import pytest
from django.contrib.auth.models import Permission
from pytest_django.asserts import assertContains

from shop.accounts.models import Household
from shop.closures.closing import close_day
from shop.core.errors import Refusal
from shop.delivery.models import ClosedDay
from shop.delivery.slots import book_slot, find_opening
from shop.mail.models import Mail
from shop.orders.models import Order, Status
from tests import factories
from tests.shop.standing import weeks
from tests.shop.standing.weeks import START, THURSDAY, WEEK, key

PAGE = "/admin/delivery/closedday/add/"
API = "/api/v1/staff/closures/"


@pytest.fixture
def bookings(household):
    """On Thursday: a standing order, an order, and an order of a household with no account."""
    factories.shop(time_zone="Europe/Berlin")
    factories.slot_pattern()
    milk = factories.product(stock=10)
    weeks.start(household, {milk: 1})
    caller = Household.objects.create()
    factories.address(caller, phone="030 5550")
    for buyer in (factories.user().household, caller):
        factories.order(buyer, {milk: 1}, START, slot=key())
    factories.order(caller, {milk: 1}, START, slot=key(THURSDAY + WEEK))
    Mail.objects.all().delete()


def test_closing_cancels_releases_and_tells_each_household_once(bookings, mailoutbox):
    assert len(close_day(THURSDAY, "Flooding", START)) == 3
    assert close_day(THURSDAY, "Flooding", START) == []
    weeks.sweep(weeks.ANNOUNCED)
    assert THURSDAY not in weeks.booked_days()
    assert Order.objects.filter(status=Status.CONFIRMED).count() == 1
    assert len(mailoutbox) == 2
    assert all("closed on Thursday 4 February: Flooding." in mail.body for mail in mailoutbox)
    assert any("Order again" in mail.body for mail in mailoutbox)
    weeks.assert_books_balance()


def test_a_standing_order_that_moves_off_the_closed_day_has_that_week_again(bookings, household):
    close_day(THURSDAY + WEEK, "", START)
    weeks.start(household, {}, THURSDAY + WEEK / 7)
    assert weeks.stages() == ["held"] * 4


def test_a_checkout_that_saw_the_day_open_cannot_book_it_once_closed(bookings):
    opening = find_opening(key(), START)
    close_day(THURSDAY, "", START)
    with pytest.raises(Refusal, match="closed on Thursday"):
        book_slot(opening)


def test_the_admin_lists_the_households_first(bookings, admin_client):
    form = {"day": THURSDAY, "reason": "Flooding"}
    # A confirmation holds only for the day that was shown.
    for sent in (form, form | {"confirm": THURSDAY + WEEK}):
        page = admin_client.post(PAGE, sent)
        assertContains(page, "affects 3 households")
        assert not ClosedDay.objects.exists()
    page = admin_client.post(PAGE, form | {"confirm": THURSDAY})
    assertContains(page, "Please ring: 030 5550")
    assert ClosedDay.objects.get().reason == "Flooding"


def test_a_free_day_closes_at_once_and_a_past_one_not_at_all(admin_client):
    assertContains(admin_client.post(PAGE, {"day": "2020-01-01"}), "That day is over.")
    assert admin_client.post(PAGE, {"day": THURSDAY}).status_code == 302
    assert ClosedDay.objects.get().day == THURSDAY


def test_it_takes_staff_with_the_permission(bookings, client):
    clerk = factories.user(is_staff=True)
    api = factories.api_client(clerk)
    client.force_login(clerk)
    assert client.post(PAGE, {"day": THURSDAY}).status_code == 403
    assert api.get(API, {"day": THURSDAY}).status_code == 403
    clerk.user_permissions.add(Permission.objects.get(codename="add_closedday"))
    listed = api.get(API, {"day": THURSDAY}).json()
    assert (len(listed), listed[0]["emails"], listed[0]["phones"]) == (3, [], ["030 5550"])
    assert api.post(API, {"day": THURSDAY}).json() == listed
    assert api.get(API, {"day": THURSDAY}).json() == []


def test_an_implausible_day_is_an_error_in_the_input(admin_client, admin_user):
    factories.shop(time_zone="America/New_York")
    factories.slot_pattern(starts=time(20), ends=time(22))
    day = {"day": "9999-12-31"}
    assert admin_client.post(PAGE, day).context["form"].errors
    assert factories.api_client(admin_user).post(API, day).json()["code"] == "invalid"
