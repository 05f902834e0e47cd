"""A busy day's lists, a slot or an aisle at a time."""

from datetime import timedelta

import pytest
from django.utils import timezone

from shop.delivery.models import Slot
from shop.fulfilment.views import days
from shop.orders.models import Order
from tests import factories
from tests.shop.fulfilment.work import deliver, due_order, fresh, pick

pytestmark = pytest.mark.django_db


@pytest.fixture
def goods():
    aisles = {"Ham": "Counter", "Milk": "Dairy > Milk > Whole", "Skim": "Dairy > Milk", "Odd": ""}
    return {name: factories.product(name, aisle=aisle) for name, aisle in aisles.items()}


@pytest.fixture
def orders(household, goods):
    """Two in one slot, and one in the next."""
    *early, late = (due_order(household, dict.fromkeys(goods.values(), 1)) for _ in range(3))
    slot = late.slot
    slot.pk, slot.ends_at = None, slot.ends_at + timedelta(hours=1)
    Slot.objects.bulk_create([slot])
    Order.objects.filter(pk=late.pk).update(slot=slot)
    return [*early, fresh(late)]


@pytest.fixture
def look(admin_client, orders):
    day = timezone.localdate(orders[0].slot.starts_at)
    return lambda path, **query: admin_client.get(path, {"day": day} | query)


@pytest.fixture
def busy(monkeypatch):
    monkeypatch.setattr(days, "MOST_ORDERS", 2)
    monkeypatch.setattr(days, "MOST_PRODUCTS", 2)


def names(response):
    return [entry.product.name for entry in response.context["entries"]]


def test_an_ordinary_day_is_shown_whole(look, orders):
    response = look("/staff/", part=orders[-1].slot_id)
    assert list(response.context["orders"]) == orders
    assert "The whole day" not in response.text
    assert names(look("/staff/goods/")) == ["Ham", "Skim", "Milk", "Odd"]


@pytest.mark.parametrize("path", ["/staff/", "/staff/sheet/"])
def test_a_busy_day_opens_at_the_first_slot_with_work_left(busy, look, orders, path):
    *early, late = orders
    first = look(path)
    assert list(first.context["orders"]) == early
    assert "This part has 2 of the day's 3." in first.text
    assert f'part={late.slot_id}">Next' in first.text
    assert list(look(path, part="all").context["orders"]) == orders
    for order in early:
        deliver(order)
    assert list(look(path, part="nonsense").context["orders"]) == [late]
    assert list(look(path, part=early[0].slot_id).context["orders"]) == early


def test_picking_moves_no_product_to_another_part(busy, look, orders, goods):
    assert names(look("/staff/goods/")) == ["Ham"]
    assert names(look("/staff/goods/", part="Other")) == ["Odd"]
    for order in orders:
        pick(order, goods["Ham"], 1)
    pick(orders[0], goods["Milk"], 1)
    dairy = look("/staff/goods/", part="Dairy > Milk")
    assert (names(dairy), [e.quantity for e in dairy.context["entries"]]) == (
        ["Skim", "Milk"],
        [3, 2],
    )
    assert names(look("/staff/goods/", part="all")) == ["Skim", "Milk", "Odd"]


def test_todays_list_points_to_an_earlier_day_that_is_still_open(admin_client, orders):
    day = timezone.localdate(orders[0].slot.starts_at)
    text = admin_client.get("/staff/", {"part": "all"}).text
    assert f'<a href="?day={day}">An order for' in text
    assert "not a date" not in text
