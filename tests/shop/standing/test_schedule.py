from datetime import timedelta

import pytest

from shop.catalogue.models import Product
from shop.catalogue.signals import product_recalled
from shop.core.errors import Refusal
from shop.delivery.models import SlotPattern
from shop.delivery.slots import find_opening
from shop.orders.models import Order, Status
from shop.standing import schedule
from shop.standing.regulars import add_regulars, quantities_of, set_regulars
from shop.standing.schedule import Terms, save_standing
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
    booked_days,
    key,
    last_mail,
    stages,
    start,
    sweep,
)

FRIDAY = THURSDAY + timedelta(days=1)


def refusal_of(action, *args, **kwargs):
    with pytest.raises(Refusal) as caught:
        action(*args, **kwargs)
    return caught.value.code


@pytest.mark.parametrize(("every", "weeks"), [(1, [0, 1, 2, 3]), (2, [0, 2])])
def test_places_are_held_for_four_weeks(household, milk, every, weeks):
    start(household, {milk: 1}, every_weeks=every)
    assert booked_days() == [THURSDAY + each * WEEK for each in weeks]


def test_a_place_is_taken_before_anyone_else_can_see_it(standing):
    SlotPattern.objects.update(capacity=1)
    for week in range(6):
        sweep(START + week * WEEK)
    assert find_opening(key(THURSDAY + 7 * WEEK), START + 5.5 * WEEK).places_left == 0


def test_it_cannot_start_in_a_full_slot_or_without_time_for_its_notice(standing, milk):
    SlotPattern.objects.update(capacity=1)
    other = factories.user().household
    assert refusal_of(start, other, {milk: 1}) == "no_place"
    assert refusal_of(start, other, {milk: 1}, now=LAST_NOTICE) == "too_late"
    assert refusal_of(start, other, {}, FRIDAY) == "no_regulars"
    assert schedule.standing_of(other) is None
    assert_books_balance()


def test_it_cannot_go_to_another_households_address(household, milk):
    terms = Terms(key(), address=factories.address(factories.user().household))
    assert refusal_of(save_standing, household, terms, START, {milk.pk: 1}) == "address_needed"


def test_skipping_releases_the_place_and_restoring_takes_it_again(standing):
    for _twice in range(2):
        schedule.skip(standing, THURSDAY + WEEK, START)
    sweep(START + 2 * HOUR)
    assert THURSDAY + WEEK not in booked_days()
    for _twice in range(2):
        schedule.restore(standing, THURSDAY + WEEK, START)
    assert stages() == ["held"] * 4
    assert_books_balance()


def test_a_skipped_place_that_has_gone_cannot_be_restored(standing, milk):
    SlotPattern.objects.update(capacity=1)
    schedule.skip(standing, THURSDAY, START)
    factories.order(factories.user().household, {milk: 1}, START, slot=key())
    assert refusal_of(schedule.restore, standing, THURSDAY, START) == "no_place"
    assert stages()[0] == "skipped"


def test_skipping_an_announced_order_cancels_it_and_restoring_announces_another(standing):
    sweep(ANNOUNCED)
    schedule.skip(standing, THURSDAY, ANNOUNCED)
    sweep(ANNOUNCED + HOUR)
    assert Order.objects.get().status == Status.CANCELLED
    assert refusal_of(schedule.restore, standing, THURSDAY, LAST_NOTICE) == "too_late"
    schedule.restore(standing, THURSDAY, ANNOUNCED + HOUR)
    sweep(ANNOUNCED + HOUR)
    assert Order.objects.filter(status=Status.CONFIRMED).count() == 1
    assert refusal_of(schedule.skip, standing, THURSDAY, CUTOFF) == "past_cutoff"
    assert_books_balance()


def test_pausing_releases_places_and_resuming_remembers_skips(standing):
    schedule.skip(standing, THURSDAY + 2 * WEEK, START)
    schedule.pause(standing, START)
    sweep(ANNOUNCED)
    assert (booked_days(), Order.objects.count()) == ([], 0)
    schedule.resume(standing, CUTOFF)
    assert booked_days() == [THURSDAY + WEEK, THURSDAY + 3 * WEEK]


def test_a_weekly_schedule_is_edited_after_this_weeks_order_exists(standing, household, milk):
    sweep(ANNOUNCED)
    before = Order.objects.values().get()
    start(household, {milk: 5}, FRIDAY, ANNOUNCED)
    sweep(ANNOUNCED + 25 * HOUR)
    assert Order.objects.values().get() == before
    assert booked_days() == [THURSDAY, *(FRIDAY + each * WEEK for each in (1, 2, 3))]
    assert_books_balance()


def test_ending_and_starting_again_gives_no_second_order_that_week(standing, household, milk):
    sweep(ANNOUNCED)
    schedule.end(standing, ANNOUNCED)
    assert (booked_days(), quantities_of(standing)) == ([THURSDAY], {})
    start(household, {milk: 1}, FRIDAY, ANNOUNCED)
    sweep(ANNOUNCED + 25 * HOUR)
    assert Order.objects.get().status == Status.CONFIRMED


def test_a_skipped_week_stays_skipped_on_another_day(standing, household):
    schedule.skip(standing, THURSDAY + WEEK, START)
    start(household, {}, FRIDAY)
    assert booked_days() == [FRIDAY, FRIDAY + 2 * WEEK, FRIDAY + 3 * WEEK]


def test_a_new_rhythm_counts_from_the_next_delivery(standing, household):
    sweep(START + WEEK)
    save_standing(household, Terms(every_weeks=2, address=standing.address), START + WEEK)
    assert booked_days() == [THURSDAY + WEEK, THURSDAY + 3 * WEEK]


def test_adding_regulars_twice_is_harmless_and_takes_only_what_is_on_sale(standing, milk):
    bread, gone = factories.product("Bread"), factories.product(on_sale=False)
    for _twice in range(2):
        add_regulars(standing, {milk.pk: 1, bread.pk: 3, gone.pk: 1})
    assert quantities_of(standing) == {milk.pk: 2, bread.pk: 3}
    assert refusal_of(set_regulars, standing, {milk.pk: 1000}) == "unavailable"


def test_a_recalled_product_leaves_the_regulars(standing, milk):
    product_recalled.send(Product, product=milk)
    assert quantities_of(standing) == {}
    assert "Milk has been recalled" in last_mail()


def test_a_regulars_pieces_cannot_turn_into_grams(standing, milk):
    assert not milk.can_be_sold_by("weight")
    assert factories.product("Cheese").can_be_sold_by("weight")
