"""Twenty clients at once through the API, each on its own connection.

Each race has a control, in which the row locks are cut out of the SQL and every client is held
back until all have read what they need. The controls show that the races would notice.
"""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.utils import timezone

from shop.cart.models import Cart, CartLine
from shop.catalogue.models import Product
from shop.delivery.models import Slot
from shop.delivery.slots import openings
from shop.orders import recording
from shop.orders.amending import Amendment, preview_amendment
from shop.orders.lifecycle import close_orders
from shop.orders.models import Order, OrderLine, Status
from shop.promotions.models import Usage
from tests import factories
from tests.shop.orders.bodies import amendment_body, checkout_body
from tests.shop.orders.racing import (
    CLIENTS,
    PATIENCE,
    ROW_LOCK,
    Bystander,
    Interference,
    locking,
    outcomes,
    race,
    writing,
)

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_broker")]


@pytest.fixture
def slots():
    """One for each client, so that waiting for a slot cannot hide the want of another lock."""
    factories.slot_pattern()
    factories.slot_pattern(method="collection")
    return [opening.key for opening in openings(timezone.now())[-CLIENTS:]]


def buyer(quantities, slot, codes=()):
    user = factories.user()
    Cart.objects.create(household=user.household, codes=list(codes))
    factories.cart(user.household, quantities)
    return factories.api_client(user), "/api/v1/orders/", checkout_body(user.household, slot=slot)


def amender(user, order, product, quantity):
    draft = preview_amendment(order, Amendment({product.pk: quantity}), timezone.now())
    body = amendment_body(order, {product: quantity}, draft.quote.total)
    return factories.api_client(user), f"/api/v1/orders/{order.pk}/amend/", body


@pytest.fixture
def last_unit(slots):
    milk = factories.product(stock=1)
    return [buyer({milk: 1}, slot) for slot in slots]


def test_the_last_unit_goes_to_one_buyer_and_the_rest_keep_their_carts(last_unit):
    assert outcomes(race(last_unit)) == {201: 1, "unavailable": CLIENTS - 1}
    assert Product.objects.get().reserved == 1
    assert CartLine.objects.count() == CLIENTS - 1
    assert Slot.objects.get().booked == 1


def test_without_locks_only_the_constraint_saves_the_last_unit(last_unit, caplog):
    responses = race(last_unit, Interference(writing(Product), locks=False))
    assert outcomes(responses) == {201: 1, 500: CLIENTS - 1}
    assert "more is reserved than is on hand" in caplog.text


@pytest.fixture
def last_place():
    factories.slot_pattern(capacity=1)
    slot = openings(timezone.now())[-1].key
    return [buyer({factories.product(): 1}, slot) for _ in range(CLIENTS)]


@pytest.fixture
def stored_slot(last_place):
    opening = openings(timezone.now())[-1]
    window = {name: getattr(opening, name) for name in ("method", "starts_at", "ends_at")}
    Slot.objects.create(**window, capacity=1)


@pytest.mark.parametrize("stored", [False, True])
def test_the_last_place_in_a_slot_goes_to_one_buyer(last_place, stored, request):
    if stored:
        request.getfixturevalue("stored_slot")
    assert outcomes(race(last_place)) == {201: 1, "slot_full": CLIENTS - 1}
    assert Slot.objects.get().booked == 1
    assert CartLine.objects.count() == CLIENTS - 1


def test_without_locks_only_the_constraint_saves_the_slot(last_place, stored_slot, caplog):
    responses = race(last_place, Interference(writing(Slot), locks=False))
    assert outcomes(responses) == {201: 1, 500: CLIENTS - 1}
    assert "slot_not_overbooked" in caplog.text


@pytest.fixture
def last_use(slots):
    factories.promotion("basket_amount_off", amount=10, code="ONCE", limit_total=1)
    return [buyer({factories.product(): 1}, slot, ["ONCE"]) for slot in slots]


def test_the_last_use_of_a_code_goes_to_one_buyer(last_use):
    found = outcomes(race(last_use))
    assert found["offer_used_up"] + found["total_changed"] == CLIENTS - 1
    assert Order.objects.get().discount == 10
    assert CartLine.objects.count() == CLIENTS - 1


def test_without_locks_only_the_constraint_saves_the_code(last_use, caplog):
    responses = race(last_use, Interference(writing(Usage), locks=False))
    assert outcomes(responses) == {201: 1, 500: CLIENTS - 1}
    assert "promotion_within_limit" in caplog.text


@pytest.fixture
def once_a_household(user):
    """A household has one cart, so it races itself by amending twenty of its orders."""
    milk, treats = factories.product(), [factories.product() for _ in range(CLIENTS)]
    factories.promotion("amount_off", treats, amount=10, limit_per_household=1)
    orders = [factories.order(user.household, {milk: 1}) for _ in treats]
    return [amender(user, order, treat, 1) for order, treat in zip(orders, treats, strict=True)]


def test_a_limit_per_household_holds(once_a_household):
    assert outcomes(race(once_a_household)) == {200: 1, "total_changed": CLIENTS - 1}
    assert Usage.objects.get().orders == Order.objects.filter(discount=10).count() == 1


def test_without_locks_a_household_exceeds_its_limit(once_a_household):
    race(once_a_household, Interference(writing(Usage), locks=False))
    assert Usage.objects.get().orders == CLIENTS


@pytest.fixture
def same_checkout(user):
    factories.cart(user.household, {factories.product(): 2})
    body = checkout_body(user.household)
    return [(factories.api_client(user), "/api/v1/orders/", body) for _ in range(CLIENTS)]


def test_a_checkout_sent_twenty_times_makes_one_order(same_checkout):
    responses = race(same_checkout)
    assert [each.json()["number"] for each in responses] == [Order.objects.get().number] * CLIENTS
    assert (Product.objects.get().reserved, Slot.objects.get().booked) == (2, 1)


def test_without_locks_only_the_constraint_stops_a_second_order(same_checkout, caplog):
    responses = race(same_checkout, Interference(writing(Slot), locks=False))
    assert outcomes(responses) == {201: 1, 500: CLIENTS - 1}
    assert "one_order_a_checkout" in caplog.text


def opposite_carts(slots):
    goods = [factories.product(stock=100) for _ in range(4)]
    return [buyer(dict.fromkeys(goods[:: (-1) ** n], 1), slot) for n, slot in enumerate(slots)]


def test_carts_in_opposite_order_do_not_deadlock(slots):
    together = Interference(locking(Product))
    assert outcomes(race(opposite_carts(slots), together)) == {201: CLIENTS}
    assert {product.reserved for product in Product.objects.all()} == {CLIENTS}


def test_locking_in_the_order_of_the_cart_deadlocks(slots, monkeypatch, caplog):
    lock_products, both_hold_one = recording.lock_products, Barrier(2, timeout=PATIENCE)

    def as_they_come(ids):
        lock_products([next(iter(ids))])
        both_hold_one.wait()
        return {pk: lock_products([pk])[pk] for pk in ids}

    monkeypatch.setattr(recording, "lock_products", as_they_come)
    assert outcomes(race(opposite_carts(slots[:2]))) == {201: 1, 503: 1}
    assert "deadlock detected" in caplog.text


@pytest.fixture
def amendments():
    """Each doubles an order. All read the clock before the cut-off."""
    pairs = [(factories.user(), factories.product()) for _ in range(CLIENTS)]
    return [amender(u, factories.order(u.household, {each: 1}), each, 2) for u, each in pairs]


@pytest.fixture
def closer():
    def close():
        close_orders(timezone.now() + timedelta(days=30))
        return orders_now()

    with ThreadPoolExecutor(1) as threads:
        yield Bystander(threads, close)


def orders_now():
    return Counter(OrderLine.objects.values_list("order__status", "quantity"))


def test_amendments_that_get_their_locks_after_closing_are_refused(amendments, closer):
    responses = race(amendments, Interference(lambda sql: ROW_LOCK in sql, meanwhile=closer))
    assert outcomes(responses) == {"past_cutoff": CLIENTS}
    assert orders_now() == closer.future.result() == {(Status.PREPARING, 1): CLIENTS}


def test_closing_waits_for_the_amendments_that_are_under_way(amendments, closer):
    responses = race(amendments, Interference(writing(Product), meanwhile=closer))
    assert outcomes(responses) == {200: CLIENTS}
    assert closer.future.result() == orders_now() == {(Status.PREPARING, 2): CLIENTS}


def test_orders_that_swap_slots_while_closing_waits_get_their_new_cutoffs():
    factories.slot_pattern()
    early, late = openings(timezone.now())[-2:]
    milk, requests = factories.product(), []
    for source, target in [(early, late), (late, early)] * (CLIENTS // 2):
        user = factories.user()
        order = factories.order(user.household, {milk: 1}, slot=source.key)
        client, path, body = amender(user, order, milk, 1)
        requests.append((client, path, body | {"slot": target.key}))
    with ThreadPoolExecutor(1) as threads:
        closer = Bystander(threads, lambda: close_orders(early.cutoff_at))
        responses = race(requests, Interference(locking(Slot), meanwhile=closer))
        closer.future.result()
    assert outcomes(responses) == {200: CLIENTS}
    assert not Order.objects.filter(cutoff_at=late.cutoff_at, status=Status.PREPARING).exists()
    assert [slot.booked for slot in Slot.objects.all()] == [CLIENTS // 2] * 2


def test_without_locks_closed_orders_are_changed(amendments, closer):
    race(amendments, Interference(writing(Product), locks=False, meanwhile=closer))
    assert closer.future.result() == {(Status.PREPARING, 1): CLIENTS}
    assert orders_now() == {(Status.CONFIRMED, 2): CLIENTS}
