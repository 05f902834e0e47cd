import pytest
from django.urls import reverse

from shop.catalogue.models import ProductType
from shop.catalogue.snapshot import current_catalogue
from tests import factories

PRODUCTS = "admin:catalogue_product_changelist"


@pytest.fixture
def fruit(db):
    return [factories.product(name, aisle="Fruit") for name in ("Limes", "Lemons", "Apples")]


def names():
    return [listing.type_name for listing in current_catalogue().listings]


def test_the_bulk_action_asks_for_a_type_and_then_sets_it(admin_client, fruit):
    chosen = {"action": "set_type", "_selected_action": [each.pk for each in fruit[:2]]}
    question = admin_client.post(reverse(PRODUCTS), chosen).text
    assert "Set the type of 2 products" in question
    assert f'name="_selected_action" value="{fruit[1].pk}"' in question
    assert names() == ["Fruit"] * 3
    admin_client.post(reverse(PRODUCTS), chosen | {"type_name": " Citrus  fruit"})
    assert names() == ["Citrus fruit", "Citrus fruit", "Fruit"]
    assert "Citrus fruit" in admin_client.get(reverse(PRODUCTS)).text


def test_a_renamed_type_reaches_its_listings(admin_client, fruit):
    page = reverse("admin:catalogue_producttype_change", args=[fruit[0].mined_type_id])
    admin_client.post(page, {"name": "Fresh fruit"})
    assert names() == ["Fresh fruit"] * 3
    assert "Fresh fruit" in admin_client.get(reverse("admin:catalogue_producttype_changelist")).text


def test_two_types_cannot_share_a_name(admin_client, fruit):
    response = admin_client.post(reverse("admin:catalogue_producttype_add"), {"name": "FRUIT"})
    assert "already a type" in response.text
    assert ProductType.objects.count() == 1


def test_the_product_form_shows_the_type_that_was_worked_out(admin_client, fruit):
    page = admin_client.get(reverse("admin:catalogue_product_change", args=[fruit[0].pk])).text
    assert 'name="type"' in page
    assert reverse("admin:catalogue_producttype_change", args=[fruit[0].mined_type_id]) in page
