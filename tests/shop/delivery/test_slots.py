from datetime import UTC, date, datetime, time, timedelta

import pytest

from shop.core.errors import Refusal
from shop.delivery.models import ClosedDay, SlotPattern
from shop.delivery.slots import book_slot, find_opening, openings, release_slot
from tests import factories

NOW = datetime(2027, 3, 26, 12, tzinfo=UTC)
MONDAY = "delivery-2027-03-29-0900-1100"
PATTERNS = "/admin/delivery/slotpattern/add/"


@pytest.fixture(autouse=True)
def _berlin(db):
    factories.shop(time_zone="Europe/Berlin")


@pytest.mark.parametrize(
    ("day", "cutoff", "start"),
    [
        ("2027-03-28", "2027-03-27T21:00Z", "2027-03-28T07:00Z"),
        ("2027-03-29", "2027-03-28T20:00Z", "2027-03-29T07:00Z"),
        ("2027-10-31", "2027-10-30T20:00Z", "2027-10-31T08:00Z"),
        ("2027-11-01", "2027-10-31T21:00Z", "2027-11-01T08:00Z"),
    ],
)
def test_the_cutoff_follows_the_shops_clock_through_both_changes(day, cutoff, start):
    factories.slot_pattern()
    key, cutoff = f"delivery-{day}-0900-1100", datetime.fromisoformat(cutoff)
    opening = find_opening(key, cutoff - timedelta(seconds=1))
    assert (opening.cutoff_at, opening.starts_at) == (cutoff, datetime.fromisoformat(start))
    with pytest.raises(Refusal, match="no longer open"):
        find_opening(key, cutoff)


def test_the_skipped_hour_never_turns_a_slot_or_its_cutoff_around():
    night = {"weekdays": [6], "cutoff_days": 0, "cutoff_time": time(2, 30)}
    factories.slot_pattern(starts=time(2, 30), ends=time(3), **night)
    factories.slot_pattern(starts=time(3), ends=time(4), **night)
    [opening] = [each for each in openings(NOW) if each.day == date(2027, 3, 28)]
    assert opening.cutoff_at == opening.starts_at < opening.ends_at


def test_slots_come_on_their_weekdays_for_two_weeks_but_not_on_closed_days():
    factories.slot_pattern(weekdays=[0, 4])
    ClosedDay.objects.create(day=date(2027, 4, 2))
    assert [str(each.day) for each in openings(NOW)] == ["2027-03-29", "2027-04-05", "2027-04-09"]


def test_a_slot_has_its_own_fee_or_the_shops():
    factories.shop(delivery_fee=400, collection_fee=100)
    factories.slot_pattern(method="collection")
    factories.slot_pattern()
    factories.slot_pattern(starts=time(10), fee=0)
    assert [each.fee for each in openings(NOW)[:3]] == [100, 400, 0]


def test_a_slot_fills_and_frees():
    factories.slot_pattern(capacity=1)
    opening = find_opening(MONDAY, NOW)
    slot = book_slot(opening)
    assert find_opening(MONDAY, NOW).places_left == 0
    with pytest.raises(Refusal, match="filled up"):
        book_slot(opening)
    release_slot(slot.pk)
    assert book_slot(opening) == slot


def test_a_new_capacity_applies_to_slots_that_have_bookings():
    factories.slot_pattern(capacity=2)
    for _ in range(2):
        book_slot(find_opening(MONDAY, NOW))
    SlotPattern.objects.update(capacity=1)
    with pytest.raises(Refusal):
        book_slot(find_opening(MONDAY, NOW))
    SlotPattern.objects.update(capacity=3)
    book_slot(find_opening(MONDAY, NOW))
    assert find_opening(MONDAY, NOW).booked == 3


def test_an_order_outlives_its_pattern(api, household):
    url = f"/api/v1/orders/{factories.order(household, {factories.product(): 1}).pk}/"
    before = api.get(url).json()
    SlotPattern.objects.update(starts=time(8), cutoff_days=7, fee=900)
    assert api.get(url).json() == before
    SlotPattern.objects.all().delete()
    assert api.post(f"{url}cancel/").json()["slot"] == before["slot"]


def test_anyone_can_see_the_slots(guest_api):
    factories.slot_pattern(capacity=7, fee=250)
    slot = guest_api.get("/api/v1/slots/").json()[0]
    assert (slot["fee"], slot["places_left"], slot["starts_at"][11:16]) == ("2.50", 7, "09:00")


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ({"weekdays": [1]}, "added successfully"),
        ({}, "exists already"),
        ({"ends": "08:00"}, "must end after it starts"),
        ({"weekdays": [1], "cutoff_days": 0}, "cannot be after the slot starts"),
        ({"starts": "", "weekdays": []}, "is required"),
    ],
)
def test_the_admin_checks_a_pattern(admin_client, typed, says):
    factories.slot_pattern(weekdays=[0])
    form = {"method": "delivery", "weekdays": [0], "starts": "09:00", "ends": "11:00"}
    form |= {"capacity": 5, "cutoff_days": 1, "cutoff_time": "22:00"}
    assert says in admin_client.post(PATTERNS, form | typed, follow=True).text
