import pytest
from pytest_django.asserts import assertContains, assertNotContains

from shop.catalogue.screen import Choices, Screen
from shop.catalogue.snapshot import current_catalogue
from tests import factories
from tests.shop.core.admin_pages import OpenForm

pytestmark = pytest.mark.django_db


def screen(**choices):
    return Screen(current_catalogue(), Choices(**choices))


@pytest.mark.parametrize(
    ("facts", "warning"),
    [
        ({}, "Allergens unknown."),
        ({"allergens_complete": True}, ""),
        ({"contains": ["milk"]}, "Contains milk. Allergens unknown."),
        (
            {"contains": ["milk", "eggs"], "may_contain": ["soy"], "allergens_complete": True},
            "Contains milk. May contain soy.",
        ),
    ],
)
def test_unknown_is_never_free_from(facts, warning):
    product = factories.product("Tea", **facts)
    assert str(screen(allergens=("milk", "soy")).warnings(product)) == warning
    assert not screen().warnings(product)


def test_a_name_raises_suspicion_of_an_allergen_until_the_declaration_is_whole():
    butter = factories.product("Peanut butter")
    assert str(screen(allergens=("milk", "peanuts")).warnings(butter)) == (
        "Check for peanuts. Allergens unknown."
    )
    assert not screen(allergens=("peanuts",)).welcomes(butter)
    for other in (
        factories.product("Peanut-free spread"),
        factories.product("Butternut squash"),
        factories.product("Nut roast", allergens_complete=True),
    ):
        assert screen(allergens=("peanuts",)).welcomes(other)


def test_a_product_newer_than_the_catalogue_is_not_suggested():
    earlier = screen(diets=("vegan",))
    assert not earlier.welcomes(factories.product("Tea"))


def test_the_admin_corrects_a_category_and_it_applies_at_once(admin_client):
    chop, tea = factories.product("Chop", aisle="Counter > Fresh"), factories.product("Tea")
    assert screen(diets=("vegetarian",)).welcomes(chop)
    url = f"/admin/catalogue/category/{chop.category.parent_id}/change/"
    refused = admin_client.post(url, {"name": "Counter", "holds": ["meat", "none"]})
    assertContains(refused, "Tick either")
    admin_client.post(url, {"name": "Counter", "holds": ["meat"]})
    vegetarian = screen(diets=("vegetarian",))
    assert (vegetarian.welcomes(chop), vegetarian.welcomes(tea)) == (False, True)
    assert str(vegetarian.warnings(chop)) == "Not vegetarian."


def test_the_admin_finds_what_was_guessed_and_corrects_a_product(admin_client):
    paint, _ = factories.product("Champagne"), factories.product("Oolong")
    for query in ("kind=alcohol", "kept_from=halal"):
        listed = admin_client.get(f"/admin/catalogue/product/?{query}")
        assertContains(listed, "Champagne")
        assertNotContains(listed, "Oolong")
    url = f"/admin/catalogue/product/{paint.pk}/change/"
    assertContains(admin_client.get(url), "Sensitive: alcohol.")
    assert not OpenForm(admin_client, url).save(sensitive="none")
    assert screen(diets=("halal",)).welcomes(paint)
