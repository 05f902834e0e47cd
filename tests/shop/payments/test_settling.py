from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from shop.core.errors import Refusal
from shop.mail.models import Mail
from shop.payments.bills import Bill, unpaid_orders
from shop.payments.models import Payment, Refund
from shop.payments.settling import Claim, Tender, record_payment, refund_order
from shop.payments.takings import Takings
from tests import factories
from tests.shop.fulfilment.work import CASH, deliver, due_order, fresh, pick, refund, staff

pytestmark = pytest.mark.django_db


@pytest.fixture
def milk():
    return factories.product("Milk", 100)


def test_a_refund_gives_back_the_lines_share_of_what_was_paid(household):
    dear, cheap = factories.product("Roast", 5000), factories.product("Wine", 1000)
    factories.promotion("basket_amount_off", amount=1000)
    bill = refund(deliver(due_order(household, {dear: 1, cheap: 1})), {dear: 1}, reason="Off")
    assert [payment.amount for payment in bill.payments] == [5000, -4167]
    assert (bill.total - bill.refunded, bill.due) == (833, 0)
    assert "We have refunded $41.67" in Mail.objects.latest("pk").body


def test_nothing_is_refunded_twice_or_beyond_what_was_supplied(household, milk):
    factories.shop(delivery_fee=250)
    order = deliver(pick(due_order(household, {milk: 3}), milk, 2))
    assert refund(order, {milk: 1}, fee=True).refunded == 350
    for quantities, claim, why in [({milk: 2}, {}, "Only 1"), ({}, {"fee": True}, "no fee")]:
        with pytest.raises(Refusal, match=why):
            refund(order, quantities, **claim)
    again = Claim({order.supplies.get().pk: 1})
    with pytest.raises(Refusal, match="just been changed"):
        refund_order(order, again, CASH, staff(), timezone.now(), version=order.version)


def test_a_refund_is_of_something_in_this_order_and_says_how_it_is_paid(household, milk):
    order, other = (deliver(due_order(household, {milk: 1})) for _ in range(2))
    for claim, why in [
        (Claim(), "Choose what"),
        (Claim({other.supplies.get().pk: 1}), "not supplied"),
        (Claim({order.supplies.get().pk: 1}), "how the money"),
    ]:
        with pytest.raises(Refusal, match=why):
            refund_order(order, claim, None, staff(), timezone.now(), version=order.version)
    assert not Refund.objects.exists()


def test_an_unpaid_order_is_paid_later_less_its_refunds_and_once(household, milk):
    order = deliver(due_order(household, {milk: 3}), None)
    assert refund(order, {milk: 1}, None).payments == []
    assert [each.due for each in unpaid_orders()] == [200]
    with pytest.raises(Refusal, match=r"\$2.00"):
        record_payment(order, CASH, 300, staff(), timezone.now())
    record_payment(order, CASH, 200, staff(), timezone.now())
    with pytest.raises(Refusal, match="Nothing is due"):
        record_payment(order, CASH, 200, staff(), timezone.now())
    assert not unpaid_orders()


def test_an_unpaid_order_that_is_refunded_in_full_is_no_longer_unpaid(household, milk):
    order = deliver(due_order(household, {milk: 3}), None)
    assert list(unpaid_orders()) == [order]
    refund(order, {milk: 3}, None)
    assert not unpaid_orders()


def test_records_of_money_cannot_be_edited(household, milk):
    refund(deliver(due_order(household, {milk: 1})), {milk: 1})
    for edit in (lambda: Payment.objects.update(amount=1), Refund.objects.all().delete):
        with pytest.raises(IntegrityError), transaction.atomic():
            edit()


@pytest.mark.parametrize("tax_included", [True, False])
def test_takings_tax_and_receipt_agree_to_the_cent(household, tax_included):
    factories.shop(prices_include_tax=tax_included, tax_rate=19, delivery_fee=299)
    ham = factories.product("Ham", 1799, sold_by="weight", tax_rate=7)
    soap, other = factories.product("Soap", 133), factories.product("Bar", 249, tax_rate=7)
    factories.promotion("basket_percent_off", percent=Decimal("12.5"))
    order = due_order(household, {ham: 500, soap: 7})
    deliver(pick(pick(order, ham, 537), soap, 4, instead=other, of=3))
    bill = refund(order, {ham: 111, other: 1}, Tender("card"))
    takings = Takings(today := timezone.localdate(), today)
    assert takings.tax_by_day() == {today: bill.taxes}
    kept = sum(row.net for row in takings.by_method())
    assert kept == sum(row.gross for row in bill.taxes) == bill.total - bill.refunded
    goods = sum(supply.subtotal for supply in bill.supplies) - bill.discount
    assert bill.total == goods + 299 + (0 if tax_included else bill.tax)

    refund(order, {ham: 426, soap: 4, other: 2}, fee=True)
    assert {(row.tax, row.gross) for row in takings.tax_by_day()[today]} == {(0, 0)}
    assert sum(payment.amount for payment in Bill(fresh(order)).payments) == 0


def test_takings_follow_the_shops_days_and_are_safe_in_a_spreadsheet(admin_client, household):
    factories.shop(time_zone="Europe/Berlin")
    soap = factories.product("Soap", 119, tax_rate=19)
    late, later = (datetime(2027, 3, 1, hour, 30, tzinfo=UTC) for hour in (22, 23))
    order = deliver(due_order(household, {soap: 2}), Tender("card", "=1+1"), late)
    refund(order, {soap: 1}, now=later)

    def table(name):
        query = {"first_day": "2027-03-01", "last_day": "2027-03-02", "csv": name}
        return admin_client.get("/staff/takings/", query).text.splitlines()[1:]

    assert table("takings") == ["2027-03-01,card,2.38,0.00,2.38", "2027-03-02,cash,0.00,1.19,-1.19"]
    assert table("tax") == ["2027-03-01,19,2.00,0.38,2.38", "2027-03-02,19,-1.00,-0.19,-1.19"]
    assert f"2027-03-01 23:30:00+01:00,{order.number},card,2.38,'=1+1," in table("payments")[0]


@pytest.mark.parametrize("last_day", [date(2026, 12, 31), date(2028, 6, 1)])
def test_a_period_that_is_backwards_or_too_long_is_refused(last_day):
    with pytest.raises(Refusal, match="366 days"):
        Takings(date(2027, 1, 1), last_day)


def test_the_tax_on_each_fee_is_rounded_as_on_its_receipt(household, milk):
    factories.shop(tax_rate=19, delivery_fee=110)
    bills = [Bill(deliver(due_order(household, {milk: 1}))) for _ in range(3)]
    [rows] = Takings(today := timezone.localdate(), today).tax_by_day().values()
    assert sum(row.tax for row in rows) == sum(bill.tax for bill in bills)
    assert sum(row.gross for row in rows) == sum(bill.total for bill in bills)
