from datetime import date, timedelta

import pytest
from django.utils import timezone

from shop.accounts.models import Household
from shop.core.errors import Refusal
from shop.fulfilment.door import fail_order
from shop.fulfilment.picking import Pick, record_pick
from shop.orders.amending import Amendment, amend_order
from shop.orders.lifecycle import cancel_order
from shop.orders.supplies import arrivals
from tests import factories
from tests.shop.fulfilment.work import due_order, fresh, pick, shelf

pytestmark = pytest.mark.django_db


@pytest.fixture
def milk():
    return factories.product("Milk", 100, stock=10)


@pytest.fixture
def ham():
    return factories.product("Ham", 800, sold_by="weight", stock=2000)


def refusal(action, *args, **kwargs):
    with pytest.raises(Refusal) as caught:
        action(*args, **kwargs)
    return caught.value.code


def test_a_shortage_never_costs_the_offer(household):
    wine = factories.product("Wine", 550)
    factories.promotion("n_for_price", [wine], buy=5, amount=2475)
    order = pick(due_order(household, {wine: 5}), wine, 3)
    assert order.total - order.charged == 990
    assert order.lines.get().quantity == 5


def test_weighed_goods_are_charged_and_taken_off_as_picked(household, ham):
    assert pick(due_order(household, {ham: 500}), ham, 540).charged == 432
    assert shelf(ham) == (1460, 0)


@pytest.mark.parametrize("grams", [54, 249, 751, 5400])
def test_an_implausible_weight_is_refused(household, ham, grams):
    assert refusal(pick, due_order(household, {ham: 500}), ham, grams) == "implausible_weight"
    assert shelf(ham) == (2000, 500)


def test_a_low_weight_is_written_off_only_if_the_shelf_ran_out(household, ham):
    order = due_order(household, {ham: 500})
    pick(order, ham, 480)
    assert shelf(ham) == (1520, 0)
    assert pick(order, ham, 100, short=True).charged == 80
    assert shelf(ham) == (1500, 0)


def test_only_what_was_ordered_can_be_picked(household, milk, ham):
    order = due_order(household, {milk: 3})
    assert refusal(pick, order, milk, 4) == "too_many"
    assert refusal(pick, order, ham, 500) == "not_in_order"
    assert refusal(pick, order, milk, 3, instead=ham, of=500) == "nothing_missing"
    assert refusal(pick, order, milk, 2, instead=ham) == "substitute_unclear"


def test_picking_starts_at_the_cutoff_and_shuts_out_a_slow_amendment(household, milk):
    order = factories.order(household, {milk: 3})
    picks, before = {milk.pk: Pick(3)}, order.cutoff_at - timedelta(seconds=1)
    assert refusal(record_pick, order, picks, before) == "before_cutoff"
    record_pick(order, picks, order.cutoff_at)
    change = Amendment({milk.pk: 1})
    assert refusal(amend_order, order, change, before, version=1, total=100) == "past_cutoff"


def test_missing_units_cannot_be_sold_again_unless_they_turn_up(household, milk):
    order = due_order(household, {milk: 3})
    assert pick(order, milk, 1).charged == 100
    assert shelf(milk) == (7, 0)
    assert pick(order, milk, 3).charged == 300
    assert shelf(milk) == (7, 0)


def test_a_pick_that_is_sent_twice_counts_once(household, milk):
    order = due_order(household, {milk: 3})
    before = Household.objects.get().revision
    assert pick(order, milk, 2).version == pick(order, milk, 2).version
    assert (shelf(milk), Household.objects.get().revision) == ((7, 0), before + 1)


def test_a_recount_below_the_pick_neither_goes_negative_nor_invents_goods(household, milk):
    order = due_order(household, {milk: 3})
    factories.edit(milk, stock=1)
    pick(order, milk, 3)
    assert shelf(milk) == (0, 0)
    cancel_order(order, timezone.now(), by_staff=True)
    assert shelf(milk) == (1, 0)


@pytest.mark.parametrize(
    "end",
    [
        lambda order: cancel_order(order, timezone.now(), by_staff=True),
        lambda order: fail_order(order, "Nobody in", timezone.now()),
    ],
)
def test_cancelling_or_failing_returns_what_was_in_the_box(household, milk, ham, end):
    oat = factories.product("Oat drink", stock=5)
    order = due_order(household, {milk: 3, ham: 500})
    end(pick(order, milk, 1, instead=oat, of=2))
    assert [shelf(milk), shelf(oat), shelf(ham)] == [(8, 0), (5, 0), (2000, 0)]
    assert refusal(pick, order, ham, 500) == "order_closed"


def test_a_product_on_two_lines_is_picked_as_one(household, milk):
    order = factories.order(household, {milk: 2})
    factories.edit(milk, price=130)
    amend_order(order, Amendment({milk.pk: 3}), timezone.now(), version=1, total=330)
    assert record_pick(order, {milk.pk: Pick(2)}, order.cutoff_at).charged == 200
    assert shelf(milk) == (7, 0)


def test_arrivals_are_what_reached_the_household(household, milk, ham):
    oat = factories.product("Oat drink")
    picked, failed, cancelled, _waiting = (
        due_order(household, {milk: 2, ham: 250}) for _ in range(4)
    )
    factories.past_order(household, date(2026, 1, 1), {milk: 1})
    for order in (picked, failed, cancelled):
        pick(order, milk, 1, instead=oat, of=1)
    fail_order(failed, "Nobody in", timezone.now())
    cancel_order(cancelled, timezone.now(), by_staff=True)
    assert (
        set(arrivals())
        == set(arrivals(household.pk))
        == {
            *((picked.pk, each.pk, amount) for each, amount in [(milk, 1), (oat, 1), (ham, 250)]),
            *((failed.pk, each.pk, 0) for each in (milk, oat, ham)),
        }
    )
    assert not list(arrivals(factories.user().household_id))
    assert fresh(picked).charged == 400
