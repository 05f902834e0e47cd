from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import timezone

from shop.core.errors import Refusal
from shop.promotions.limits import exchange_uses
from shop.promotions.till import Till
from tests import factories
from tests.factories import edit, product, promotion, save_promotion

pytestmark = pytest.mark.django_db
MARCH = datetime(2027, 3, 1, tzinfo=UTC)


@pytest.mark.parametrize("server_zone", ["UTC", "Pacific/Auckland"])
def test_an_offer_starts_and_ends_by_the_shops_clock_alone(settings, server_zone):
    settings.TIME_ZONE = server_zone
    factories.shop(time_zone="Europe/Berlin")
    milk = product()
    days = {"first_day": date(2027, 10, 25), "last_day": date(2027, 10, 31)}
    promotion("amount_off", [milk], amount=10, **days)
    moments = ["24T21:59:59", "24T22:00:00", "31T22:59:59", "31T23:00:00"]
    tills = [Till(datetime.fromisoformat(f"2027-10-{moment}Z")) for moment in moments]
    assert [till.quote({milk: 1}).total for till in tills] == [100, 90, 90, 100]


def test_a_new_time_zone_moves_the_offers_days():
    milk = product()
    promotion("amount_off", [milk], amount=10, last_day=date(2027, 2, 28))
    assert Till(MARCH).quote({milk: 1}).total == 100
    factories.shop(time_zone="America/New_York")
    assert Till(MARCH).quote({milk: 1}).total == 90


def test_a_pause_takes_effect_at_once():
    milk = product()
    sale = promotion("amount_off", [milk], amount=10)
    for sale.paused, total in [(False, 90), (True, 100), (False, 90)]:
        save_promotion(sale)
        assert Till(MARCH).quote({milk: 1}).total == total


def test_a_code_given_twice_counts_once():
    milk = product()
    promotion("basket_percent_off", percent=10, code="TEN")
    assert Till(MARCH).quote({milk: 1}, ["TEN", "TEN"]).total == 90


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"last_day": date(2027, 2, 28)}, "has expired"),
        ({"first_day": date(2027, 3, 2)}, "do not know"),
        ({"paused": True}, "do not know"),
    ],
)
def test_a_code_that_is_not_running_is_refused(fields, problem):
    promotion("free_delivery", code="SHIP", **fields)
    with pytest.raises(Refusal, match=problem):
        Till(MARCH).require_codes(["ship"])


def test_free_delivery_needs_its_spend_and_spares_a_code():
    factories.shop(prices_include_tax=False, tax_rate=10)
    milk = product(tax_rate=0)
    coded = promotion("free_delivery", code="SHIP")
    general = promotion("free_delivery", min_spend=500)
    till = Till(MARCH)
    assert till.quote({milk: 4}, delivery_fee=300).total == 730
    assert till.quote({milk: 4}, ["SHIP"], 300).offers == {coded.offer}
    assert till.quote({milk: 5}, ["SHIP"], 300).offers == {general.offer}
    assert till.quote({milk: 5}, ["SHIP"], 0).offers == set()


def test_limits_count_orders_for_each_household_and_in_all():
    milk = product()
    sale = promotion("amount_off", [milk], amount=10, limit_per_household=1, limit_total=2)
    first, second, third = (factories.user().household for _ in range(3))
    orders = [factories.order(each, {milk: 5}) for each in (first, first, second, third)]
    assert [order.total for order in orders] == [450, 500, 450, 500]
    with pytest.raises(Refusal, match="run out"):
        exchange_uses(third.pk, set(), {sale.pk})
    assert Till(timezone.now(), first.pk, held={sale.pk}).quote({milk: 1}).total == 90
    exchange_uses(first.pk, {sale.pk}, set())
    assert Till(timezone.now(), first.pk).quote({milk: 1}).total == 90


def test_an_offer_that_took_nothing_off_is_not_used_up(household):
    milk = product()
    unmet = promotion("n_for_m", [milk], buy=3, pay=2, limit_total=1)
    factories.order(household, {milk: 2})
    unmet.refresh_from_db()
    assert unmet.times_used == 0


@pytest.mark.parametrize(("days_before", "saving"), [(7, 0), (29, 0), (30, 40)])
def test_a_saving_counts_from_the_lowest_price_of_the_30_days_before(days_before, saving):
    milk = edit(product(price=129), MARCH - timedelta(days=days_before), price=169)
    promotion("fixed_price", [milk], amount=129, first_day=MARCH.date())
    for days_in in (0, 40):
        quote = Till(MARCH + timedelta(days=days_in)).quote({milk: 1})
        assert (quote.total, quote.saving) == (129, saving)


@pytest.mark.parametrize(
    ("earlier", "saving"),
    [({}, 10), ({"code": "X"}, 30), ({"min_spend": 1}, 30), ({"last_day": date(2027, 1, 1)}, 30)],
)
def test_a_recent_sale_that_anyone_could_have_lowers_the_was_price(earlier, saving):
    milk = product()
    promotion("percent_off", [milk], percent=20, **{"last_day": date(2027, 2, 20)} | earlier)
    promotion("percent_off", [milk], percent=30, first_day=MARCH.date())
    assert Till(MARCH).quote({milk: 1}).saving == saving
