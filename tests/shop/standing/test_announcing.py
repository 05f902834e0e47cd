from datetime import UTC, date, time

import pytest

from shop.delivery.models import ClosedDay, SlotPattern
from shop.mail.models import Mail
from shop.mail.tasks import send_due_mail
from shop.orders.lifecycle import close_orders
from shop.orders.models import Order, Status
from shop.standing import announcing, schedule
from shop.standing.models import Occurrence
from tests import factories
from tests.shop.standing.weeks import (
    ANNOUNCED,
    CUTOFF,
    HOUR,
    LAST_NOTICE,
    START,
    THURSDAY,
    WEEK,
    assert_books_balance,
    at,
    booked_days,
    key,
    stages,
    start,
    sweep,
)


def test_it_is_priced_and_announced_two_days_before_its_cutoff(standing, milk, mailoutbox):
    sweep(ANNOUNCED - HOUR / 60)
    assert not Order.objects.exists()
    factories.edit(milk, START, price=130)
    sweep(ANNOUNCED)
    order, [mail] = Order.objects.get(), mailoutbox
    assert (order.total, order.cutoff_at, order.slot.booked) == (260, CUTOFF, 1)
    for text in ("2 Milk: $2.60", f"/orders/{order.pk}/change/", "/standing-order/", "22:00"):
        assert text in mail.body
    assert_books_balance()


def test_three_weekly_orders_and_the_job_runs_late_and_twice(standing, mailoutbox):
    for week in range(3):
        for _twice in range(2):
            sweep(ANNOUNCED + week * WEEK + 30 * HOUR)
    days = sorted(order.slot.starts_at.date() for order in Order.objects.all())
    assert days == [THURSDAY, THURSDAY + WEEK, THURSDAY + 2 * WEEK]
    assert len(mailoutbox) == 3
    assert_books_balance()


@pytest.mark.parametrize("back_at", [LAST_NOTICE, CUTOFF, CUTOFF + 48 * HOUR])
def test_after_an_outage_none_comes_past_its_cutoff_or_without_notice(
    standing, back_at, mailoutbox
):
    for _twice in range(2):
        sweep(back_at)
    [mail] = mailoutbox
    assert "could not tell you of it in time" in mail.body
    assert not Order.objects.exists()
    assert booked_days()[0] == THURSDAY + WEEK


def test_after_a_long_outage_it_carries_on(standing):
    sweep(ANNOUNCED + 10 * WEEK)
    assert Order.objects.get().slot.starts_at.date() == THURSDAY + 10 * WEEK
    assert stages() == ["missed"] * 4 + ["ordered"] + ["held"] * 3
    assert_books_balance()


@pytest.mark.parametrize("now", [LAST_NOTICE, CUTOFF + HOUR])
def test_an_order_whose_notice_was_not_sent_in_time_is_cancelled(
    standing, now, set_clock, mailoutbox
):
    announcing.sweep(ANNOUNCED)
    announcing.sweep(LAST_NOTICE - HOUR)
    assert Order.objects.get().status == Status.CONFIRMED
    # Whichever task is the first to come back, the notice does not go out late.
    set_clock(now)
    send_due_mail()
    close_orders(now)
    sweep(now)
    [mail] = mailoutbox
    assert "has been cancelled" in mail.body
    assert "could not tell you of it in time" in mail.body
    assert (Order.objects.get().status, Mail.objects.count()) == (Status.CANCELLED, 0)
    assert_books_balance()


def test_one_member_who_was_told_is_enough(standing, household):
    factories.user(household=household)
    announcing.sweep(ANNOUNCED)
    Mail.objects.first().delete()
    sweep(LAST_NOTICE)
    assert (Order.objects.get().status, Mail.objects.count()) == (Status.CONFIRMED, 0)


def test_a_household_that_no_mail_can_reach_is_paused(standing, household):
    household.members.update(is_active=False)
    sweep(ANNOUNCED)
    assert "no email address" in schedule.standing_of(household).pause_reason
    assert (Order.objects.count(), booked_days()) == (0, [])


def test_a_deleted_weekly_slot_pauses_it_and_says_so_once(standing, pattern, mailoutbox):
    pattern.delete()
    sweep(START + HOUR)
    sweep(ANNOUNCED)
    [mail] = mailoutbox
    assert "no longer offer that time" in mail.body
    assert booked_days() == []


@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        (lambda standing, milk: standing.address.delete(), "address has been removed"),
        (lambda standing, milk: factories.shop(postcodes="99999"), "do not deliver to 10115"),
        (lambda standing, milk: factories.shop(minimum_order=500), "minimum order is $5.00"),
        (lambda standing, milk: factories.edit(milk, stock=0), "Milk is sold out"),
        (lambda standing, milk: ClosedDay.objects.create(day=THURSDAY), "closed on Thursday"),
    ],
)
def test_an_order_that_cannot_be_made_releases_its_place_and_says_why(
    standing, milk, spoil, says, mailoutbox
):
    spoil(standing, milk)
    sweep(ANNOUNCED)
    [mail] = mailoutbox
    assert says in mail.body
    assert (Order.objects.count(), stages()[0]) == (0, "missed")
    assert_books_balance()


def test_a_held_place_stands_when_the_capacity_is_lowered(standing):
    SlotPattern.objects.update(capacity=0)
    sweep(ANNOUNCED)
    assert Order.objects.count() == 1


def test_a_full_day_waits_for_a_place_until_it_is_due(household, milk, mailoutbox):
    SlotPattern.objects.update(capacity=1)
    factories.order(factories.user().household, {milk: 1}, START, slot=key(THURSDAY + WEEK))
    start(household, {milk: 1})
    assert stages() == ["held", "waiting", "held", "held"]
    sweep(ANNOUNCED + WEEK)
    assert "Your slot is full." in mailoutbox[-1].body


def test_a_place_that_comes_free_is_taken(standing):
    SlotPattern.objects.update(capacity=0)
    sweep(START + WEEK)
    assert stages()[-1] == "waiting"
    SlotPattern.objects.update(capacity=1)
    sweep(START + WEEK + HOUR)
    assert stages()[-1] == "held"


def test_an_earlier_cutoff_brings_the_announcement_forward(standing):
    SlotPattern.objects.update(cutoff_days=2)
    sweep(START + HOUR)
    assert Order.objects.get().cutoff_at == at(2, 2, 22)


@pytest.mark.parametrize(("month", "day", "hours"), [(3, 25, [8, 7]), (10, 28, [7, 8])])
def test_it_keeps_its_time_by_the_shops_clock_across_a_change(household, milk, month, day, hours):
    start(household, {milk: 1}, date(2049, month, day), at(month, day - 3))
    for week in range(2):
        sweep(at(month, day - 3, 22) + week * WEEK)
    slots = [order.slot for order in Order.objects.order_by("pk")]
    assert [slot.starts_at.astimezone(UTC).hour for slot in slots] == hours


def test_a_slot_that_the_spring_change_swallows_is_missed_once(household, milk):
    factories.slot_pattern(method="collection", weekdays=[6], starts=time(2), ends=time(3))
    terms = schedule.Terms("collection-2049-03-21-0200-0300")
    schedule.save_standing(household, terms, at(3, 15), {milk.pk: 1})
    for day in (19, 26):
        sweep(at(3, day))
    assert stages()[:3] == ["ordered", "missed", "held"]
    assert "do not offer your time" in Occurrence.objects.get(stage="missed").reason


def test_one_households_fault_does_not_stop_the_rest(household, milk, settings, caplog):
    settings.STANDING_ORDER_SUGGESTER = "no.such.function"
    start(household, {milk: 1}, cap=1000)
    other = start(factories.user().household, {milk: 1})
    sweep(ANNOUNCED)
    assert Order.objects.get().household == other.household
    assert "Standing order" in caplog.text
    settings.STANDING_ORDER_SUGGESTER = "recommender.week.standing.suggest"
    sweep(ANNOUNCED)
    assert Order.objects.count() == 2
