import pytest
from pytest_django.asserts import assertContains

from navigation.models import StoredTree
from tests import factories

pytestmark = pytest.mark.django_db


def node(api, path="", **query):
    return api.get("/api/v1/navigation/", {"path": path, **query}).json()


def reachable(api, path=""):
    here = node(api, path)
    skus = {product["sku"] for product in here["promoted"]}
    for page in range(1, here["pages"] + 1):
        skus |= {product["sku"] for product in node(api, path, page=page)["products"]}
    return skus.union(*(reachable(api, branch["path"]) for branch in here["branches"]))


def test_each_household_has_its_own_tree(grocery):
    cook, cat_owner = (node(factories.api_client(u)) for u in (grocery.cook, grocery.cat_owner))
    assert StoredTree.objects.count() == 2
    assert "Spaghetti" in [product["name"] for product in cook["promoted"]]
    assert "Cat food" in [product["name"] for product in cat_owner["promoted"]]
    assert [each["name"] for each in cook["branches"]] != [
        each["name"] for each in cat_owner["branches"]
    ]


def test_a_stored_tree_is_served_against_todays_catalogue(grocery):
    added = factories.product("Rake", aisle="Garden > Tools")
    factories.edit(grocery["Spaghetti"], on_sale=False)
    skus = reachable(factories.api_client(grocery.cook))
    assert added.sku in skus
    assert grocery["Spaghetti"].sku not in skus
    assert grocery["Kitten cat food"].sku in skus


def test_a_to_z_is_the_same_for_everyone(guest_api, grocery):
    for api in (guest_api, factories.api_client(grocery.cook)):
        names = [branch["name"] for branch in node(api, az=True)["branches"]]
        assert names == ["Dairy", "Fruit", "Pantry", "Pets"]


def test_a_page_has_breadcrumbs_and_add_buttons(client, grocery):
    response = client.get("/aisles/category:dairy/category:milk/")
    assertContains(response, 'href="/aisles/category:dairy/"')
    assertContains(response, f'value="more:{grocery["Whole milk"].pk}"')


@pytest.mark.parametrize("path", ["nonsense", "category:nothing", "brand:x/" * 20 + "brand:x"])
def test_an_unknown_path_is_not_found(client, guest_api, path):
    factories.product(aisle="Dairy")
    assert client.get(f"/aisles/{path}/").status_code == 404
    assert guest_api.get("/api/v1/navigation/", {"path": path}).status_code == 404
