from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains, assertRedirects

from shop.orders.models import Order
from shop.promotions.future import SESSION_KEY
from tests import factories
from tests.recommender.desk.pages import API, LIST, day

BANNER = "Leave the preview"


@pytest.fixture
def milk(db):
    made = factories.product(price=200)
    factories.promotion(products=[made], percent=25, first_day=day(7), last_day=day(8))
    return made


@pytest.fixture
def previewer(desk, milk):
    assertRedirects(desk.post(f"{LIST}day/", {"day": day(7)}), "/offers/")
    return desk


def test_tiles_offers_and_cart_are_as_of_that_day_for_that_session_only(previewer, clerk, milk):
    factories.cart(clerk.household, {milk: 2})
    elsewhere, guest = Client(), Client()
    elsewhere.force_login(clerk)
    for url, later in ((milk.get_absolute_url(), "25% off"), ("/cart/", "$3.00")):
        for text in (BANNER, later):
            assertContains(previewer.get(url), text)
            assertNotContains(elsewhere.get(url), text)
    factories.cart(clerk.household, {milk: 0})
    assertContains(previewer.get("/offers/"), "25% off")
    assertNotContains(guest.get("/offers/"), "25% off")
    previewer.post(f"{LIST}today/")
    assertNotContains(previewer.get("/offers/"), "25% off")


def test_nothing_can_be_ordered_at_that_days_prices(previewer, clerk, milk):
    factories.cart(clerk.household, {milk: 2})
    today = factories.checkout(clerk.household)
    assertRedirects(previewer.post("/checkout/"), "/cart/")
    seen = previewer.get("/api/v1/checkout/", {"slot": today.slot}).json()
    assert seen["total"] == "3.00"
    body = {"slot": today.slot, "address": today.address.pk}
    body |= {"cart_token": seen["cart_token"], "total": seen["total"]}
    assert previewer.post("/api/v1/orders/", body, "application/json").status_code == 409
    assert not Order.objects.exists()


def test_an_order_is_amended_at_todays_prices(previewer, clerk, milk):
    order = factories.order(clerk.household, {factories.product("Tea"): 1})
    body = {"lines": [{"sku": milk.sku, "quantity": 1}]}
    seen = previewer.post(f"/api/v1/orders/{order.pk}/preview/", body, "application/json").json()
    assert seen["discount"] == "0.00"


def test_a_preview_lapses_with_the_permission(previewer, clerk):
    clerk.groups.clear()
    assertNotContains(previewer.get("/offers/"), BANNER)
    assert previewer.post(f"{LIST}day/", {"day": day(7)}).status_code == 403


def test_a_preview_lapses_once_its_day_has_passed(previewer):
    session = previewer.session
    session[SESSION_KEY] = (timezone.now() - timedelta(days=1)).isoformat()
    session.save()
    assertNotContains(previewer.get("/offers/"), BANNER)


@pytest.mark.parametrize("typed", ["2020-01-01", "9999-12-31", "soon"])
def test_a_day_out_of_range_is_refused(desk, typed):
    assertContains(desk.post(f"{LIST}day/", {"day": typed}, follow=True), "Choose a day")
    assert SESSION_KEY not in desk.session


def test_a_client_gets_a_quote_for_a_later_day(desk_api, milk):
    def quote(days_ahead):
        body = {"day": day(days_ahead), "lines": [{"sku": milk.sku, "quantity": 1}]}
        return desk_api.post(f"{API}quote/", body).json()

    assert [quote(ahead)["total"] for ahead in (0, 7, 8, 9)] == ["2.00", "1.50", "1.50", "2.00"]
    assert quote(-1)["code"] == "day_out_of_range"
