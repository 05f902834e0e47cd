import pytest

from recommender import type_assignment
from recommender.type_assignment import assign_types, typed
from shop.catalogue.models import Product, ProductType
from shop.catalogue.services import correct_types, save_type
from shop.catalogue.snapshot import current_catalogue
from tests import factories


@pytest.fixture
def fruit(db):
    return [factories.product(name, aisle="Fruit") for name in ("Gala Apple", "Apples", "Limes")]


def names(catalogue=None):
    catalogue = catalogue or current_catalogue()
    return [catalogue.type_name(type_id) for type_id in catalogue.type_ids]


def test_a_new_product_has_its_category_as_type_until_it_is_mined(fruit):
    factories.product("Mystery")
    assert names() == ["Fruit", "Fruit", "Fruit", ""]
    assert assign_types() == 3
    assert names() == ["Apples", "Apples", "Limes", ""]
    assert [each.name for each in ProductType.objects.all()] == ["Apples", "Limes"]


def test_an_unchanged_catalogue_is_not_mined_again(fruit, monkeypatch):
    assign_types()
    monkeypatch.delattr(type_assignment, "mine_types")
    assert assign_types() == 0
    assert typed(current_catalogue()) is current_catalogue()


def test_an_edit_that_moves_nothing_does_not_advance_the_revision(fruit):
    assign_types()
    factories.edit(fruit[0], name="Fuji Apple")
    revision = current_catalogue().revision
    assert assign_types() == 0
    assert current_catalogue().revision == revision


def test_a_type_keeps_its_id_and_new_name_across_mining(fruit):
    assign_types()
    apples = ProductType.objects.get(name="Apples")
    apples.name = "Eating apples"
    save_type(apples)
    factories.product("Fuji Apple", aisle="Fruit")
    assert assign_types() == 1
    assert names() == ["Eating apples", "Eating apples", "Limes", "Eating apples"]
    assert current_catalogue().type_ids[-1] == apples.pk


def test_a_correction_survives_mining_and_can_be_withdrawn(fruit):
    correct_types(fruit[2:], "Citrus", factories.LONG_AGO)
    assign_types()
    assert names()[2] == "Citrus"
    correct_types(fruit[2:], "", factories.LONG_AGO)
    assert names()[2] == "Limes"


def test_a_type_that_an_admin_added_is_kept_and_joined_by_its_namesake(fruit):
    for name in ("APPLES", "Quinces"):
        save_type(ProductType(name=name))
    assign_types()
    assert names()[0] == "APPLES"
    assert ProductType.objects.filter(name="Quinces").exists()


def test_an_edit_made_while_mining_is_kept_and_mined_next_time(fruit, monkeypatch):
    mine_types = type_assignment.mine_types

    def mine_during_an_edit(*arguments):
        factories.edit(fruit[2], name="Lemons")
        return mine_types(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(type_assignment, "mine_types", mine_during_an_edit)
        assign_types()
    assert Product.objects.get(pk=fruit[2].pk).name == "Lemons"
    assert assign_types() == 1
    assert names()[2] == "Lemons"


def test_types_can_be_had_in_memory_with_nothing_saved(fruit):
    correct_types(fruit[:1], "Cooking apples", factories.LONG_AGO)
    before = list(ProductType.objects.values()), list(Product.objects.values())
    assert names(typed(current_catalogue())) == ["Cooking apples", "Apples", "Limes"]
    assert (list(ProductType.objects.values()), list(Product.objects.values())) == before
    assert names() == ["Cooking apples", "Fruit", "Fruit"]
