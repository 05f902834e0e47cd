import pytest

from shop.accounts.models import User
from tests.factories import PASSWORD

pytestmark = pytest.mark.django_db


def test_the_admin_signs_in_on_the_shops_page(client):
    assert client.get("/admin/", follow=True).request["PATH_INFO"] == "/accounts/login/"


def test_a_shopper_cannot_enter_the_admin(shopper):
    assert shopper.get("/admin/", follow=True).status_code == 403


def test_a_client_records_the_households_allergens(api, household):
    assert api.put("/api/v1/household/", {"allergens": ["soy", "milk"]}).status_code == 200
    household.refresh_from_db()
    assert household.allergens == ["milk", "soy"]
    assert api.put("/api/v1/household/", {"allergens": ["dust"]}).status_code == 400


def test_an_admin_adds_an_account_with_its_own_household(admin_client):
    data = {"email": "Staff@Example.com", "password1": PASSWORD, "password2": PASSWORD}
    assert admin_client.post("/admin/accounts/user/add/", data).status_code == 302
    assert User.objects.get(email="staff@example.com").household.members.count() == 1
