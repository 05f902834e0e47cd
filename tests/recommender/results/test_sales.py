from datetime import timedelta

import pytest
from django.utils import timezone

from recommender.results import day_sales
from recommender.results.models import DaySale
from recommender.results.reports import by_day, by_promotion, chosen_period, total
from shop.core.periods import Period
from shop.fulfilment.door import fail_order
from shop.orders.amending import Amendment, amend_order, preview_amendment
from shop.orders.lifecycle import cancel_order
from shop.payments.bills import Bill
from tests import factories
from tests.shop.fulfilment import work

pytestmark = pytest.mark.django_db


def period():
    return Period(timezone.localdate() - timedelta(days=40), timezone.localdate())


def sold(promotion=None):
    """Alike before and after the sweep, whatever an earlier sweep has stored."""
    days, rows = by_day(period(), promotion), by_promotion(period())
    day_sales.add_up_sales(timezone.localdate())
    assert (by_day(period(), promotion), by_promotion(period())) == (days, rows)
    figures = total(days)
    return figures.bought, figures.units, figures.revenue, figures.discount


@pytest.fixture
def tea():
    return factories.product("Tea", 333)


@pytest.fixture
def offer(tea):
    return factories.promotion("n_for_m", [tea], buy=3, pay=2)


def test_only_the_lines_that_an_offer_took_something_off_count(household, tea, offer):
    factories.order(household, {tea: 3, factories.product("Bread"): 1})
    factories.order(household, {tea: 2})
    assert sold(offer) == (1, 3, 666, 333)


def test_an_order_counts_on_the_day_it_was_placed(household, tea, offer):
    order = work.due_order(household, {tea: 3})
    work.deliver(order)
    assert [each.day for each in by_day(period(), offer) if each.figures.bought] == [order.day]
    assert by_promotion(chosen_period(None, None)) == []


def test_amending_cancelling_and_failing_are_followed(household, tea, offer):
    order, now, more = factories.order(household, {tea: 3}), timezone.now(), Amendment({tea.pk: 6})
    seen = preview_amendment(order, more, now).quote.total
    amend_order(order, more, now, version=order.version, total=seen)
    assert sold(offer) == (1, 6, 1332, 666)
    cancel_order(order, now)
    fail_order(work.due_order(household, {tea: 3}), "Nobody in", now)
    assert sold(offer) == (0, 0, 0, 0)


def test_shortages_weights_and_refunds_agree_with_the_receipt_to_the_cent(household, tea, offer):
    cheese = factories.product("Cheese", 1299, sold_by="weight")
    cut = factories.promotion(products=[cheese], percent=15)
    basket = factories.promotion("basket_percent_off", percent=7)
    order = work.due_order(household, {tea: 3, cheese: 500})
    work.pick(order, tea, 2, short=True)
    work.pick(order, cheese, 473)
    work.deliver(order)
    bill = work.refund(order, {tea: 1})
    assert bill.refunded
    assert sum(sold(each)[3] for each in (offer, cut, basket)) == bill.discount
    assert sold(offer)[2] + sold(cut)[2] == sold(basket)[2] == bill.total - bill.refunded
    assert sold() == (1, 3, bill.total - bill.refunded, bill.discount)
    assert {row.promotion: row.figures.discount for row in by_promotion(period())} == {
        each: sold(each)[3] for each in (offer, cut, basket)
    }


def test_a_line_that_was_not_there_sold_nothing_even_with_a_substitute(household, tea, offer):
    order = work.due_order(household, {tea: 3})
    work.pick(order, tea, 0, short=True, instead=factories.product("Green tea", 300), of=3)
    assert sold(offer) == (0, 0, 0, 0)


def test_free_delivery_by_code_gives_the_fee_and_earns_the_goods(api, household, tea):
    factories.shop(delivery_fee=450)
    free = factories.promotion("free_delivery", code="FREE")
    api.put("/api/v1/cart/codes/FREE/")
    factories.order(household, {tea: 2, factories.product("Bread", 100): 1})
    assert sold(free) == (1, 3, 766, 450)


def test_revenue_is_what_was_charged_where_tax_is_added_on_top(household, tea, offer):
    factories.shop(prices_include_tax=False, tax_rate=10)
    order = work.deliver(work.due_order(household, {tea: 3}))
    assert sold(offer)[2:] == (Bill(order).total, 333) == (733, 333)


def test_only_a_day_whose_orders_have_changed_is_read_again(household, tea, offer):
    order = work.due_order(household, {tea: 3})
    factories.order(household, {tea: 3})
    assert sold() == (2, 6, 1332, 666)
    DaySale.objects.update(units=100)
    assert sold()[1] == 200
    work.pick(order, tea, 2)
    assert sold()[1] == 102


def test_sales_older_than_those_kept_are_read_from_the_orders(household, tea, offer):
    factories.order(household, {tea: 3})
    before = sold()
    day_sales.add_up_sales(timezone.localdate() + day_sales.KEPT + timedelta(days=1))
    assert not DaySale.objects.exists()
    assert sold() == before
