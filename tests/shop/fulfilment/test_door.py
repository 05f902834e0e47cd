import pytest
from django.utils import timezone

from shop.accounts.models import Household
from shop.core.errors import Refusal
from shop.fulfilment.door import fail_order, hand_over
from shop.mail.models import Mail
from shop.payments.models import Payment
from tests import factories
from tests.shop.fulfilment.work import CASH, deliver, due_order, fresh, pick, shelf, staff

pytestmark = pytest.mark.django_db


@pytest.fixture
def milk():
    return factories.product("Milk", 100, stock=10)


def test_an_order_that_nobody_picked_is_supplied_in_full(user, household, milk):
    order = deliver(due_order(household, {milk: 3}))
    assert (order.status, order.charged, shelf(milk)) == ("completed", 300, (7, 0))
    assert Payment.objects.get().amount == 300
    body = Mail.objects.get(recipient=user.email, subject__contains="receipt").body
    for words in ("3 Milk: $3.00", "Paid, Cash: $3.00", "Still to pay: $0.00"):
        assert words in body
    with pytest.raises(Refusal, match="no longer open"):
        pick(order, milk, 2)


def test_a_box_that_is_unfinished_or_empty_is_not_handed_over(household, milk):
    bread = factories.product("Bread")
    order = pick(due_order(household, {milk: 3, bread: 1}), milk, 0)
    with pytest.raises(Refusal, match="partly picked"):
        deliver(order)
    with pytest.raises(Refusal, match="Cancel it instead"):
        deliver(pick(order, bread, 0))


def test_the_driver_cannot_take_an_amount_from_an_old_sheet(household, milk):
    order = pick(due_order(household, {milk: 3}), milk, 2)
    with pytest.raises(Refusal, match=r"\$2.00, not \$3.00"):
        hand_over(order, CASH, staff(), timezone.now(), total=300)
    assert fresh(order).status == "preparing"


def test_age_restricted_goods_need_an_id_check(household):
    order = due_order(household, {factories.product(min_age=18): 1}, age_confirmed=True)
    with pytest.raises(Refusal, match="18 or older"):
        hand_over(order, CASH, staff(), timezone.now(), total=100)


def test_a_free_order_needs_no_payment(household, milk):
    factories.promotion(products=[milk], percent=100)
    assert deliver(due_order(household, {milk: 1})).status == "completed"
    assert not Payment.objects.exists()


def test_a_failed_delivery_gives_back_the_offer_and_tells_household_and_model(
    shopper, household, milk
):
    factories.promotion("basket_amount_off", amount=50, limit_per_household=1)
    order = due_order(household, {milk: 3})
    before = Household.objects.get().revision
    fail_order(order, "Nobody in", timezone.now())
    assert (shelf(milk), Household.objects.get().revision) == ((10, 0), before + 1)
    assert "Nobody in" in Mail.objects.latest("pk").body
    assert "Nobody in" in shopper.get(order.get_absolute_url()).text
    assert due_order(household, {milk: 1}).discount == 50


def test_an_order_cannot_fail_before_its_cutoff(household, milk):
    with pytest.raises(Refusal, match="not due yet"):
        fail_order(factories.order(household, {milk: 1}), "Nobody in", timezone.now())
