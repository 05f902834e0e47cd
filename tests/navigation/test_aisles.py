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


def promoted(api, path=""):
    return [product["name"] for product in node(api, path)["promoted"]]


def test_promoted_products_follow_the_cart_and_branches_stay(grocery):
    api = factories.api_client(grocery.cook)
    before = node(api)
    factories.cart(grocery.cook.household, {grocery["Spaghetti"]: 1})
    assert "Spaghetti" not in promoted(api)
    assert "Pasta sauce" in promoted(api)
    assert node(api)["branches"] == before["branches"]


def test_only_what_may_be_suggested_is_promoted_and_the_rest_is_still_found(grocery):
    household, api = grocery.cook.household, factories.api_client(grocery.cook)
    household.unwanted, household.allergens = [grocery["Bananas"].pk], ["milk"]
    household.save(update_fields=["unwanted", "allergens"])
    factories.edit(grocery["Whole milk"], contains=["milk"])
    factories.edit(grocery["Spaghetti"], stock=0)
    barred = ["Bananas", "Whole milk", "Spaghetti"]
    shown = node(api)
    assert {each["name"] for each in shown["promoted"] + shown["suggested"]}.isdisjoint(barred)
    for name in barred:
        last = api.get(f"/api/v1/navigation/products/{grocery[name].sku}/").json()["steps"][-1]
        assert name in [product["name"] for product in node(api, **last)["products"]]


def test_the_route_to_a_product_ends_on_the_page_that_shows_it(guest_api):
    for _ in range(30):
        factories.product("Rake", aisle="Garden")
        wanted = factories.product("Pen", aisle="Office")
    route = guest_api.get(f"/api/v1/navigation/products/{wanted.sku}/").json()
    assert route["steps"] == [{"path": "", "page": 1}, {"path": "category:office", "page": 2}]
    assert [crumb["name"] for crumb in route["breadcrumbs"]] == ["Office"]
    assert node(guest_api, **route["steps"][-1])["products"][-1]["sku"] == wanted.sku
    factories.edit(wanted, on_sale=False)
    assert guest_api.get(f"/api/v1/navigation/products/{wanted.sku}/").status_code == 404


def test_branches_come_in_pages(client, guest_api):
    for number in range(30 * 3):
        factories.product("Thing", aisle=f"Aisle {number % 30}")
    assert [len(node(guest_api, page=page)["branches"]) for page in (1, 2)] == [24, 6]
    assertContains(client.get("/aisles/"), "Page 1 of 2")


def test_an_empty_shop_has_empty_aisles(guest_api):
    for query in ({}, {"az": True}, {"sort": "unit_price", "on_offer": True}):
        assert node(guest_api, **query)["count"] == 0


def test_an_unreadable_tree_leaves_the_shared_one(guest_api, grocery):
    StoredTree.objects.update(edition=b"rubbish")
    assert node(factories.api_client(grocery.cook))["branches"] == node(guest_api)["branches"]


def test_the_admin_draws_a_households_tree_beside_the_shared_one(client, admin_user, grocery):
    url = f"/admin/navigation/householdaisles/{grocery.cat_owner.household_id}/change/"
    client.force_login(admin_user)
    assertContains(client.get("/admin/navigation/householdaisles/"), url)
    drawn = client.get(url)
    assertContains(drawn, "Cat litter")
    assertContains(drawn, 'href="?costs=1"')
    assert ": expected cost" not in drawn.text
    response = client.get(url, {"costs": 1})
    own, shared = response.context["sides"]
    assert response.context["bound"] <= own["cost"] < shared["cost"]
    assertContains(response, ": expected cost", count=2)
    client.force_login(factories.user(is_staff=True))
    assert client.get(url).status_code == 403
