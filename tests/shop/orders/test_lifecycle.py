from datetime import date, timedelta

import pytest
from django.contrib.auth.models import Permission
from django.utils import timezone

from shop.cart.models import Cart
from shop.catalogue.models import Product
from shop.core.errors import Refusal
from shop.delivery.models import Slot
from shop.fulfilment.door import hand_over
from shop.mail.models import Mail
from shop.orders.lifecycle import cancel_order, close_orders
from shop.orders.models import Order, Status
from shop.orders.tasks import close_due_orders
from tests import factories

ADMIN = "/admin/orders/order/"


def act(client, action, order):
    return client.post(ADMIN, {"action": action, "_selected_action": order.pk}, follow=True)


def test_cancelling_releases_stock_slot_and_code_once(api, household, milk):
    limits = {"limit_total": 1, "limit_per_household": 1}
    factories.promotion("basket_amount_off", amount=50, code="ONCE", **limits)
    Cart.objects.create(household=household, codes=["ONCE"])
    order = factories.order(household, {milk: 10})
    for _ in range(2):
        assert api.post(f"/api/v1/orders/{order.pk}/cancel/").json()["status"] == "cancelled"
    assert (Product.objects.get().reserved, Slot.objects.get().booked) == (0, 0)
    assert Mail.objects.filter(subject__contains="cancelled").count() == 1
    Cart.objects.update(codes=["ONCE"])
    assert factories.order(household, {milk: 10}).discount == 50


def test_only_staff_can_cancel_after_the_cutoff(order):
    with pytest.raises(Refusal, match="too late"):
        cancel_order(order, order.cutoff_at)
    assert cancel_order(order, order.cutoff_at, by_staff=True).status == Status.CANCELLED


def test_an_order_closes_at_its_cutoff_and_a_slow_request_cannot_undo_that(order):
    just_before = order.cutoff_at - timedelta(seconds=1)
    close_orders(just_before)
    assert Order.objects.get().status == Status.CONFIRMED
    close_orders(order.cutoff_at)
    with pytest.raises(Refusal, match="too late"):
        cancel_order(order, just_before)


def test_the_sweep_closes_due_orders_and_leaves_cancelled_ones(household, milk):
    long_ago = timezone.now() - timedelta(days=30)
    cancel_order(factories.order(household, {milk: 1}, long_ago), long_ago)
    factories.order(household, {milk: 1}, long_ago)
    close_due_orders()
    assert [order.status for order in Order.objects.all()] == [Status.PREPARING, Status.CANCELLED]


def test_completing_takes_the_goods_out_of_stock_once(admin_client, household, milk, bread):
    order = factories.order(household, {milk: 3, bread: 1})
    assert "Completed" in act(admin_client, "complete", order).text
    assert "no longer open" in act(admin_client, "complete", order).text
    assert "no longer open" in act(admin_client, "cancel", order).text
    assert set(Product.objects.values_list("stock", "reserved")) == {(7, 0), (None, 0)}


def test_an_imported_order_can_be_neither_cancelled_nor_completed(user, household, milk):
    past = factories.past_order(household, date(2026, 1, 1), {milk: 1})
    with pytest.raises(Refusal):
        cancel_order(past, timezone.now(), by_staff=True)
    with pytest.raises(Refusal):
        hand_over(past, None, user, timezone.now(), total=0)


def test_staff_find_and_cancel_an_order_but_cannot_edit_it(admin_client, order, user):
    assert order.number in admin_client.get(ADMIN, {"q": user.email}).text
    assert "Milk" in admin_client.get(f"{ADMIN}{order.pk}/change/").text
    assert admin_client.post(f"{ADMIN}{order.pk}/change/", {"total": 1}).status_code == 403
    act(admin_client, "cancel", order)
    assert Mail.objects.filter(recipient=user.email, subject__contains="cancelled").exists()


def test_staff_who_may_only_look_cannot_cancel(client, order):
    clerk = factories.user(is_staff=True)
    clerk.user_permissions.add(Permission.objects.get(codename="view_order"))
    client.force_login(clerk)
    assert act(client, "cancel", order).status_code == 200
    assert Order.objects.get().status == Status.CONFIRMED


def test_the_confirmation_goes_to_each_active_member_in_the_shops_time(user, household):
    factories.shop(time_zone="Asia/Tokyo", name="Fish &\nChips")
    partner = factories.user(household=household)
    factories.user(household=household, is_active=False)
    order = factories.order(household, {factories.product("Salt & vinegar"): 2})
    assert {mail.recipient for mail in Mail.objects.all()} == {user.email, partner.email}
    mail = Mail.objects.first()
    assert mail.subject == f"Fish & Chips: order {order.number} is confirmed"
    for words in ("Salt & vinegar: $2.00", "09:00", "22:00", order.get_absolute_url()):
        assert words in mail.body
