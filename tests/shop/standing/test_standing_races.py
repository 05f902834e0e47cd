"""The sweep, twice at once, among shoppers who change their minds."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from threading import Barrier

import pytest

from shop.catalogue.models import Product
from shop.closures.closing import close_day
from shop.core.errors import Refusal
from shop.delivery.models import Slot
from shop.fulfilment.picking import Pick, record_pick
from shop.mail.models import Mail
from shop.orders.amending import Amendment, amend_order
from shop.orders.checkout import place_order
from shop.orders.models import Status
from shop.standing import schedule
from shop.standing.announcing import sweep
from tests import factories
from tests.shop.orders.racing import PATIENCE, Interference, locking, on_own_connection
from tests.shop.standing.weeks import (
    ANNOUNCED,
    START,
    THURSDAY,
    WEEK,
    assert_books_balance,
    key,
    start,
)

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_broker")]


def at_once(works, interference=None):
    start_line = Barrier(len(works), timeout=PATIENCE)

    def run(work):
        start_line.wait()
        with suppress(Refusal):
            on_own_connection(work, interference)

    with ThreadPoolExecutor(len(works)) as threads:
        list(threads.map(run, works))


def test_two_sweeps_among_skips_and_amendments_leave_stock_and_slots_right(milk, caplog):
    eggs = factories.product("Eggs", 100, stock=7)
    standings = [start(factories.user().household, {eggs: 1, milk: 2}) for _ in range(9)]
    early = [start(factories.user().household, {milk: 1}, THURSDAY + WEEK) for _ in range(3)]
    amended = [factories.order(each.household, {milk: 1}, START, slot=key()) for each in early]
    change = Amendment({eggs.pk: 1, milk.pk: 3}, slot=key(THURSDAY + WEEK))

    def amend_when_announced(standing):
        sweep(ANNOUNCED)
        order = standing.household.orders.get()
        more = Amendment({milk.pk: 3})
        amend_order(order, more, ANNOUNCED, version=order.version, total=order.total + 100)

    at_once(
        [partial(sweep, ANNOUNCED)] * 2
        + [partial(schedule.skip, each, THURSDAY, ANNOUNCED) for each in standings[:3]]
        + [partial(amend_when_announced, each) for each in standings[3:5]]
        + [partial(amend_order, each, change, ANNOUNCED, version=1, total=400) for each in amended]
        + [partial(schedule.pause, each, ANNOUNCED) for each in early]
    )
    assert "Standing order" not in caplog.text
    live = [each.household.orders.filter(status=Status.CONFIRMED) for each in standings]
    milks = [[order.quantities()[milk.pk] for order in orders] for orders in live]
    assert milks == [[]] * 3 + [[3]] * 2 + [[2]] * 4
    assert Mail.objects.filter(subject__contains="ready to check").count() == 6
    assert_books_balance()


def test_picking_amending_and_the_sweep_at_once_leave_stock_and_slots_right(milk, caplog):
    households = [factories.user().household for _ in range(15)]
    for household in households[:5]:
        start(household, {milk: 2})
    due = [
        factories.order(each, {milk: 3}, START - WEEK, slot=key(THURSDAY - WEEK))
        for each in households[5:10]
    ]
    open_orders = [factories.order(each, {milk: 1}, START, slot=key()) for each in households[10:]]
    change = Amendment({milk.pk: 4}, slot=key(THURSDAY + WEEK))

    at_once(
        [partial(sweep, ANNOUNCED)] * 2
        + [partial(record_pick, each, {milk.pk: Pick(3)}, ANNOUNCED) for each in due * 2]
        + [
            partial(amend_order, each, change, ANNOUNCED, version=1, total=400)
            for each in open_orders
        ]
    )
    assert "Standing order" not in caplog.text
    milk.refresh_from_db()
    assert (milk.stock, milk.reserved) == (100 - 5 * 3, 5 * 2 + 5 * 4)
    booked = dict(Slot.objects.values_list("starts_at__date", "booked"))
    assert [booked[THURSDAY + weeks * WEEK] for weeks in (-1, 0, 1)] == [5, 5, 10]


def test_without_locks_only_the_database_stops_a_second_order(standing, caplog):
    interference = Interference(locking(Product), locks=False)
    interference.barrier = Barrier(2, timeout=PATIENCE)
    at_once([partial(sweep, ANNOUNCED)] * 2, interference)
    assert "one_order_a_checkout" in caplog.text


def test_no_booking_slips_in_while_a_day_is_closed(standing, milk, caplog):
    buyers = [factories.user().household for _ in range(8)]
    checkouts = []
    for household in buyers:
        factories.cart(household, {milk: 1})
        seen = factories.checkout(household, START, key())
        checkouts.append(partial(place_order, household, seen, START))
    at_once([*checkouts, partial(sweep, ANNOUNCED), partial(close_day, THURSDAY, "", START)])
    assert "Standing order" not in caplog.text
    assert Slot.objects.get(starts_at__date=THURSDAY).booked == 0
    assert_books_balance()
