import pytest
from pytest_django.asserts import assertContains, assertNotContains

from shop.standing.models import StandingOrder
from shop.standing.regulars import quantities_of
from tests import factories
from tests.shop.standing.weeks import (
    ANNOUNCED,
    START,
    THURSDAY,
    booked_days,
    key,
    stages,
    start,
    sweep,
)

PAGE = "/standing-order/"
API = "/api/v1/standing-order/"
ADDRESS = {"recipient": "Flat 2", "street": "2 Test Street", "city": "Town", "postcode": "10115"}


@pytest.fixture(autouse=True)
def _on_the_first_day(set_clock):
    set_clock(START)


def test_a_shopper_starts_from_the_cart_with_a_new_address(shopper, household, milk):
    factories.cart(household, {milk: 3})
    assertContains(shopper.get("/orders/"), PAGE)
    assertContains(shopper.get(PAGE), "Start from my cart")
    form = {"every_weeks": 2, "address": "new", "cap": "40"}
    slotless = shopper.post(f"{PAGE}edit/", form | ADDRESS)
    assertContains(slotless, "Please choose a slot.")
    assertContains(slotless, "2 Test Street")
    assertContains(shopper.post(f"{PAGE}edit/", form | {"slot": key()}), "complete the address")
    page = shopper.post(f"{PAGE}edit/", form | ADDRESS | {"slot": key()}, follow=True)
    for text in ("Every two weeks", "Thursday, 09:00", "2 Test Street", "$40.00", "Place held"):
        assertContains(page, text)
    assert quantities_of(StandingOrder.objects.get()) == {milk.pk: 3}
    assertContains(shopper.get(f"{PAGE}edit/"), 'value="40.00"')


def test_a_past_order_starts_it_but_not_another_households(shopper, household, milk):
    own = factories.past_order(household, START.date(), {milk: 4})
    other = factories.past_order(factories.user().household, START.date(), {milk: 1})
    assertContains(shopper.post(f"{PAGE}add/from/{own.pk}/", follow=True), "Milk")
    assert shopper.get(f"{PAGE}edit/from/{other.pk}/").status_code == 404


def test_regulars_are_edited_and_added_from_the_cart(shopper, standing, household, milk):
    ham = factories.product("Ham", sold_by="weight")
    factories.cart(household, {ham: 250})
    shopper.post(f"{PAGE}add/")
    assert shopper.post(PAGE, {f"product-{milk.pk}": -1}).status_code == 200
    shopper.post(PAGE, {f"product-{milk.pk}": 0, f"product-{ham.pk}": "0.4"})
    assert quantities_of(standing) == {ham.pk: 400}


def test_a_shopper_skips_restores_pauses_resumes_and_ends(shopper, standing):
    assertContains(shopper.post(f"{PAGE}days/{THURSDAY}/skip/", follow=True), "Bring back")
    assert shopper.post(f"{PAGE}days/2049-02-31/skip/").status_code == 404
    shopper.post(f"{PAGE}days/{THURSDAY}/restore/")
    assertContains(shopper.post(f"{PAGE}pause/", follow=True), "Resume")
    shopper.post(f"{PAGE}resume/")
    sweep(ANNOUNCED)
    assertContains(shopper.get(PAGE), "$2.00")
    assertContains(shopper.get(f"{PAGE}end/"), "stands unless you cancel it")
    shopper.post(f"{PAGE}end/")
    assert booked_days() == [THURSDAY]


def test_the_api_does_the_same(api, guest_api, household, milk):
    assert (guest_api.get(API).status_code, api.get(API).status_code) == (401, 404)
    body = {"slot": key(), "regulars": [{"sku": milk.sku, "quantity": 2}], "cap": "25.00"}
    assert api.put(API, body).json()["code"] == "address_needed"
    assert api.put(API, body | {"every_weeks": 3}).status_code == 400
    made = api.put(API, body | {"address": factories.address(household).pk}).json()
    assert (made["cap"], made["regulars"][0]["quantity"], len(made["upcoming"])) == ("25.00", 2, 4)
    assert api.post(f"{API}skip/", {"day": THURSDAY}).json()["upcoming"][0]["stage"] == "skipped"
    assert api.post(f"{API}skip/", {"day": "2049-02-05"}).json()["code"] == "not_scheduled"
    assert api.post(f"{API}restore/", {"day": THURSDAY}).json()["upcoming"][0]["stage"] == "held"
    assert api.post(f"{API}pause/").json()["upcoming"] == []
    assert api.post(f"{API}resume/").json()["state"] == "active"
    assert (api.delete(API).status_code, booked_days()) == (204, [])


def test_staff_see_it_and_skip_or_pause_it(admin_client, standing):
    url = "/admin/standing/standingorder/"
    assertContains(admin_client.get(url), "Thursday, 09:00")
    assertContains(admin_client.get(f"{url}{standing.pk}/change/"), "2 Milk")
    for action in ("skip", "pause"):
        admin_client.post(url, {"action": action, "_selected_action": standing.pk})
    assert stages() == ["skipped"]


def test_ending_it_names_only_the_orders_that_are_still_open(shopper, household, milk):
    start(household, {milk: 1})
    sweep(ANNOUNCED)
    assertContains(shopper.get(f"{PAGE}end/"), "This order stands")
    household.orders.update(status="failed")
    assertNotContains(shopper.get(f"{PAGE}end/"), "This order stands")


def test_an_old_tab_saves_only_the_regulars_that_were_changed_in_it(shopper, standing, milk):
    name = f"product-{milk.pk}"
    shopper.post(PAGE, {name: 5})
    shopper.post(PAGE, {name: 2, f"initial-{name}": 2})
    assert quantities_of(standing)[milk.pk] == 5
    assertContains(shopper.get(PAGE), f'name="initial-{name}" value="5"')
