"""Staff and shoppers at once, each on a connection of their own."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from functools import partial
from threading import Barrier

import pytest
from django.utils import timezone

from shop.core.errors import Refusal
from shop.delivery.models import Slot
from shop.fulfilment.picking import Pick, record_pick
from shop.orders.amending import Amendment, amend_order
from shop.orders.lifecycle import cancel_order
from shop.orders.models import OrderLine, Supply
from shop.payments.models import Payment
from shop.recalls.recalling import recall_product
from tests import factories
from tests.shop.fulfilment.work import deliver, due_order, fresh, shelf, staff
from tests.shop.orders.racing import (
    CLIENTS,
    PATIENCE,
    Interference,
    on_own_connection,
    outcomes,
    race,
    writing,
)

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_broker")]


def together(actions):
    """Any of them may be refused. Anything else that goes wrong, such as a deadlock, is raised."""
    start = Barrier(len(actions), timeout=PATIENCE)

    def run(action):
        start.wait()
        with suppress(Refusal):
            on_own_connection(action)

    with ThreadPoolExecutor(len(actions)) as threads:
        list(threads.map(run, actions))


def posts(user, orders, action, body):
    return [
        (factories.api_client(user), f"/api/v1/staff/orders/{order.pk}/{action}/", body)
        for order in orders
    ]


def test_picking_amending_and_cancelling_at_the_cutoff_leave_stock_and_slot_right():
    milk, eggs = (factories.product(stock=100) for _ in range(2))
    orders = [factories.order(factories.user().household, {milk: 3, eggs: 1}) for _ in range(6)]
    cutoff = orders[0].cutoff_at
    in_time = cutoff - timedelta(seconds=1)
    picks, change = {eggs.pk: Pick(1), milk.pk: Pick(3)}, Amendment({milk.pk: 5})
    actions = []
    for index, order in enumerate(orders):
        picking = partial(record_pick, order, picks, cutoff)
        amending = partial(amend_order, order, change, in_time, version=1, total=600)
        cancelling = partial(cancel_order, order, in_time, by_staff=bool(index % 2))
        actions += [picking, amending, cancelling if index < 4 else picking]
    together(actions)

    kept = [order for order in map(fresh, orders) if order.status != "cancelled"]
    assert {order.charged for order in kept} == {400}
    # Milk that was added in time was short: written off, whether or not the order then stood.
    missing = sum(order.quantities()[milk.pk] - 3 for order in map(fresh, orders) if order.charged)
    assert shelf(milk) == (100 - 3 * len(kept) - missing, 0)
    assert shelf(eggs) == (100 - len(kept), 0)
    assert Slot.objects.get().booked == len(kept)


def test_every_step_that_is_sent_many_times_happens_once(admin_user, household):
    milk = factories.product(stock=10)
    order = due_order(household, {milk: 3})

    def crowd(action, body):
        return outcomes(race(posts(admin_user, [order] * 6, action, body)))

    assert crowd("pick", {"lines": [{"sku": milk.sku, "quantity": 3}]}) == {200: 6}
    assert crowd("hand-over", {"total": "3.00", "tender": None}) == {200: 1, "order_closed": 5}
    cash = {"tender": {"method": "cash"}}
    assert crowd("pay", cash | {"amount": "3.00"}) == {200: 1, "nothing_due": 5}
    lines = [{"supply": order.supplies.get().pk, "quantity": 1}]
    claim = cash | {"lines": lines, "version": fresh(order).version}
    assert crowd("refund", claim) == {200: 1, "order_changed": 5}
    assert [payment.amount for payment in Payment.objects.all()] == [300, -100]
    assert shelf(milk) == (7, 0)


@pytest.mark.parametrize("locks", [True, False])
def test_the_last_substitute_goes_into_one_box_thanks_to_the_locks(admin_user, locks):
    milk, last = factories.product(), factories.product(stock=1)
    orders = [due_order(factories.user().household, {milk: 1}) for _ in range(CLIENTS)]
    line = {"sku": milk.sku, "quantity": 0, "substitute": last.sku, "substitute_quantity": 1}
    control = None if locks else Interference(writing(type(milk)), locks=False)
    results = outcomes(race(posts(admin_user, orders, "pick", {"lines": [line]}), control))
    assert (results == {200: 1, "unavailable": CLIENTS - 1}) == locks
    assert shelf(last) == (0, 0)


def test_a_recall_misses_no_order_that_is_picked_or_handed_over_meanwhile():
    brie, feta = (factories.product(stock=100) for _ in range(2))
    orders = [due_order(factories.user().household, {feta: 1, brie: 1}) for _ in range(6)]
    now, today = timezone.now(), timezone.localdate()
    recalling = partial(recall_product, brie, today, today, "Bin it.", staff(), now)
    picking = [partial(record_pick, order, {brie.pk: Pick(1)}, now) for order in orders[:3]]
    together([*picking, recalling, *(partial(deliver, order) for order in orders[3:]), recalling])

    assert not OrderLine.objects.filter(product=brie, supplies=None)
    boxed = Supply.objects.filter(product=brie, quantity__gt=0)
    assert {supply.order.household for supply in boxed} == set(brie.recalls.get().mailed.all())
    assert shelf(brie)[1] == 0
