from uuid import uuid4

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Permission
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from shop.accounts.models import Household
from shop.delivery.slots import openings
from shop.mail.models import Mail
from shop.orders.models import Order
from tests import factories
from tests.shop.core.admin_pages import OpenForm
from tests.shop.orders.racing import outcomes, race

PAGE = "/admin/phone/"
API = "/api/v1/staff/phone-orders/"
ADDRESS = {"recipient": "Flat 2", "street": "2 Test Street", "city": "Town", "postcode": "10115"}


@pytest.fixture
def clerk(db):
    made = factories.user(is_staff=True)
    made.user_permissions.add(Permission.objects.get(codename="add_order"))
    return made


@pytest.fixture
def desk(client, clerk):
    client.force_login(clerk)
    return client


@pytest.fixture
def milk(db):
    return factories.product("Milk", 100, stock=10)


@pytest.fixture
def slot(db):
    factories.slot_pattern(fee=300)
    return openings(timezone.now())[-1].key


@pytest.fixture
def body(milk, slot):
    lines = [{"sku": milk.sku, "quantity": 2}]
    call = {"household": "caller", "new_household": True, "address": ADDRESS, "slot": slot}
    return call | {"lines": lines, "key": str(uuid4()), "total": "5.00"}


def test_staff_find_a_household_by_name_or_number_and_a_product_by_name(desk, household, milk):
    factories.address(household, recipient="Top Floor", phone="030 5550")
    factories.product("Milk chocolate")
    factories.product("Milk of old", on_sale=False)
    for query in ("top floor", "5550"):
        assertContains(desk.get(PAGE, {"q": query}), household.reference)
    assertNotContains(desk.get(PAGE, {"q": "nobody"}), household.reference)
    found = desk.get(f"{PAGE}products/", {"term": "mil"}).json()["results"]
    assert (len(found), found[0]["text"]) == (2, f"Milk ({milk.sku}), $1.00")


def test_the_last_order_is_totalled_then_confirmed_once(desk, household, milk, slot):
    ham = factories.product("Ham", 1000, sold_by="weight")
    factories.past_order(household, timezone.localdate(), {milk: 2, ham: 250})
    factories.address(household)
    factories.promotion("basket_amount_off", amount=50, code="HELLO")
    cart = factories.cart(household, {milk: 7})
    url = f"{PAGE}{household.pk}/"
    form = OpenForm(desk, f"{url}?again").values
    form |= {"slot": slot, "address": household.addresses.get().pk, "codes": "hello"}
    assertContains(desk.post(url, form), "$7.00")
    assertContains(desk.post(url, form | {"total": 600}), "The total is now $7.00")
    for _twice in range(2):
        assert desk.post(url, form | {"total": 700}).status_code == 302
    order = Order.objects.get(status="confirmed")
    assert (order.quantities(), order.total) == ({milk.pk: 2, ham.pk: 250}, 700)
    assert (cart.quantities(), Mail.objects.count()) == ({milk.pk: 7}, 1)


def test_a_new_household_is_stored_only_with_its_order(desk, milk, slot):
    url = f"{PAGE}new/H-0123456789ab/"
    form = OpenForm(desk, url).values | {"slot": slot, "address": "new", "form-0-product": milk.pk}
    assertContains(desk.post(url, form), "Please complete the address.")
    form |= ADDRESS | {"total": 400}
    assertContains(desk.post(url, form | {"form-0-quantity": "1.5"}), "decimal places")
    assertContains(desk.post(url, form | {"form-0-quantity": "11"}), "We only have 10")
    assertContains(desk.post(url, form | {"form-0-product": "x"}), "Select a valid choice")
    assert not Household.objects.filter(reference="H-0123456789ab").exists()
    for _twice in range(2):
        desk.post(url, form)
    assert Order.objects.get().household.addresses.get().street == "2 Test Street"


def test_a_typed_address_is_neither_lost_nor_passed_over(desk, household, milk, slot):
    saved, url = factories.address(household), f"{PAGE}{household.pk}/"
    form = OpenForm(desk, url).values | ADDRESS | {"address": "new", "form-0-product": milk.pk}
    assertContains(desk.post(url, form), "2 Test Street")
    form |= {"slot": slot, "total": 400}
    both = desk.post(url, form | {"address": saved.pk})
    assertContains(both, "or clear the one that is typed")
    assertContains(both, "2 Test Street")
    desk.post(url, form)
    assert "2 Test Street" in Order.objects.get().address


def test_a_page_that_was_confirmed_and_then_edited_says_that_nothing_changed(desk, milk, slot):
    url = f"{PAGE}new/H-0123456789ab/"
    form = OpenForm(desk, url).values | ADDRESS | {"slot": slot, "form-0-product": milk.pk}
    form |= {"address": "new"}
    assertContains(desk.post(url, form | {"total": 400}, follow=True), "is confirmed, at $4.00")
    again = desk.post(url, form | {"form-0-quantity": 2, "total": 500}, follow=True)
    assertContains(again, "had been placed already, at $4.00")
    assert LogEntry.objects.count() == 1


def test_the_api_previews_and_orders(clerk, body):
    api = factories.api_client(clerk)
    assert api.post(f"{API}preview/", body).json()["total"] == "5.00"
    first, again = (api.post(API, body).json() for _twice in range(2))
    assert first == again
    assert (first["total"], Order.objects.get().household.reference) == ("5.00", "caller")
    assert api.post(API, body | {"household": "another"}).json()["code"] == "key_used"


def test_a_new_callers_order_never_goes_to_the_household_that_has_its_reference(
    clerk, household, body
):
    answer = factories.api_client(clerk).post(API, body | {"household": household.reference})
    assert answer.json()["code"] == "household_exists"
    assert not household.orders.exists()
    assert not household.addresses.exists()


@pytest.mark.parametrize(
    ("shop", "sent", "code"),
    [
        ({"minimum_order": 500}, {}, "below_minimum"),
        ({"postcodes": "99999"}, {}, "postcode_not_served"),
        ({}, {"total": "4.00"}, "total_changed"),
        ({}, {"lines": []}, "order_empty"),
        ({}, {"codes": ["NONE"]}, "invalid_code"),
        ({}, {"slot": "never"}, "slot_closed"),
        ({}, {"new_household": False}, "invalid"),
    ],
)
def test_the_checkouts_rules_hold_and_a_refusal_stores_nothing(clerk, body, shop, sent, code):
    factories.shop(**shop)
    assert factories.api_client(clerk).post(API, body | sent).json()["code"] == code
    assert not Household.objects.filter(reference="caller").exists()


def test_it_takes_staff_with_the_permission(client, body):
    user = factories.user(is_staff=True)
    client.force_login(user)
    for url in (PAGE, f"{PAGE}products/", f"{PAGE}{user.household_id}/"):
        assert client.get(url).status_code == 403
    for url in (API, f"{API}preview/"):
        assert factories.api_client(user).post(url, body).status_code == 403


@pytest.mark.django_db(transaction=True)
def test_sent_many_times_at_once_it_gives_one_household_and_one_order(body, no_broker):
    boss = factories.user(is_staff=True, is_superuser=True)
    assert outcomes(race([(factories.api_client(boss), API, body) for _ in range(5)])) == {201: 5}
    assert Order.objects.get().slot.booked == 1


def test_a_household_that_has_joined_another_is_ordered_for_there(desk, clerk, body, household):
    Household.objects.create(reference="caller", merged_into=household)
    assert list(desk.get(PAGE, {"q": "caller"}).context["households"]) == [household]
    refused = factories.api_client(clerk).post(API, body | {"new_household": False})
    assert refused.json()["code"] == "household_gone"
