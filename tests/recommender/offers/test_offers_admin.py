import pytest
from django.contrib.auth.models import Permission
from pytest_django.asserts import assertContains, assertNotContains

from recommender.offers.models import METHODS
from tests import factories

pytestmark = pytest.mark.django_db

URL = "/admin/offers/offerranking/"


def tables(response):
    return {table.title: table.rows for table in response.context["tables"]}


def test_the_admin_changes_the_method_at_no_cost_in_queries(
    admin_client, guest_api, django_assert_num_queries
):
    for name, percent in (("Milk", 5), ("Tea", 50)):
        factories.promotion(products=[factories.product(name)], percent=percent)

    def first():
        guest_api.get("/api/v1/offers/beside-cart/")
        with django_assert_num_queries(3):  # the shop, the rate limit, the products
            return guest_api.get("/api/v1/offers/beside-cart/").json()[0]["product"]["name"]

    assert first() == "Tea"
    admin_client.get(URL)
    admin_client.post(f"{URL}1/change/", {"method": "rules"})
    assert first() == "Milk"


@pytest.mark.parametrize("method", METHODS)
def test_the_admin_sees_every_phase_for_a_list_and_a_household(admin_client, grocery, method):
    for name in ("Pasta sauce", "Cat litter", "Thin spaghetti"):
        factories.promotion(products=[grocery[name]], percent=10)
    household = grocery.cat_owner.household
    factories.cart(household, {grocery["Cat food"]: 1})
    form = {"text": "spaghetti", "household": household.pk, "method": method}

    found = tables(admin_client.post(URL, form))
    assert [row[:2] for row in found["1. Candidate pool"]] == [["Spaghetti", "List"]]
    assert bool(found["2. Expansion"]) == (method != "none")
    assert len(found["3. Rank scores"]) == 1 + len(found["2. Expansion"])
    assert len(found["4. Promotions"]) == 3
    assert ["Thin spaghetti", "10% off", "On your list: spaghetti"] in found["Beside the cart"]

    found = tables(admin_client.post(URL, form | {"with_cart": "on"}))
    assert ["Cat food", "Cart", "1.00"] in found["1. Candidate pool"]
    assertNotContains(admin_client.get("/cart/"), "On your list")


def test_a_list_that_is_too_long_is_refused_in_the_form(admin_client):
    response = admin_client.post(URL, {"text": 5000 * "milk\n", "method": "personal"})
    assert "text" in response.context["form"].errors


def test_staff_need_leave_to_see_rankings_and_to_see_households(client):
    client.force_login(clerk := factories.user(is_staff=True))
    assert client.get(URL).status_code == 403
    clerk.user_permissions.add(Permission.objects.get(codename="view_offerranking"))
    response = client.post(URL, {"method": "personal"})
    assertContains(response, "4. Promotions")
    assert "household" not in response.context["form"].fields
