import pytest

from shop.core.current import current_shop
from tests import factories
from tests.shop.core.admin_pages import OpenForm


@pytest.fixture
def save(admin_client):
    url = admin_client.get("/admin/core/shop/").url
    return lambda **typed: OpenForm(admin_client, url).save(**typed)


def test_saved_settings_reach_the_api(save, guest_api):
    typed = {"name": "Corner", "currency": "EUR", "time_zone": "Europe/Berlin", "units": "us"}
    assert save(**typed, minimum_order="25", delivery_fee="4.95") == {}
    expected = typed | {"minimum_order": "25.00", "delivery_fee": "4.95"}
    assert expected.items() <= guest_api.get("/api/v1/shop/").json().items()


@pytest.mark.parametrize(
    ("old", "new", "fee", "minor"),
    [("USD", "JPY", "500", 500), ("JPY", "USD", "4.50", 450), ("USD", "KWD", "1.255", 1255)],
)
def test_fees_are_read_in_the_currency_chosen_with_them(save, old, new, fee, minor):
    factories.shop(currency=old)
    assert save(currency=new, delivery_fee=fee) == {}
    assert current_shop().delivery_fee == minor


def test_bad_settings_are_refused_by_field(save):
    errors = save(currency="JPY", delivery_fee="4.50", time_zone="Mars", tax_rate="101")
    assert errors.keys() == {"delivery_fee", "time_zone", "tax_rate"}


def test_stored_prices_allow_only_a_currency_with_as_many_decimals(save):
    factories.product()
    assert "decimals" in save(currency="JPY")["currency"]
    assert save(currency="EUR") == {}


def test_the_first_order_fixes_the_currency(save, household):
    factories.order(household, {factories.product(): 1})
    assert save(currency="EUR", name="Corner") == {}
    assert (current_shop().currency, current_shop().name) == ("USD", "Corner")


def test_an_empty_shop_lists_its_first_steps_until_all_are_done(save, admin_client, household):
    def steps():
        return admin_client.get("/admin/").context["steps"]

    assert [step.done for step in steps()] == [False] * 5
    assert all(admin_client.get(s.url, follow=True).status_code == 200 for s in steps() if s.url)
    save()
    milk = factories.product()
    assert [step.done for step in steps()] == [True, True, False, False, False]
    factories.promotion("free_delivery")
    order = factories.order(household, {milk: 1})
    assert steps() == []
    assert list(admin_client.get("/admin/").context["next_orders"]) == [order]
