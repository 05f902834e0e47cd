import pytest
from pytest_django.asserts import assertContains, assertNotContains

from tests import factories

pytestmark = pytest.mark.django_db


@pytest.fixture
def dairy():
    def product(name, price, **fields):
        return factories.product(name, price, aisle="Dairy", **fields)

    factories.product("Organic tea", 1, aisle="Drinks")
    return {
        "small": product("Organic small", 100, size="250 g", maker="Acme"),
        "large": product("Large", 300, size="2 kg", maker="Acme", labels=["Organic"]),
        "loose": product("Loose", 200, sold_by="weight"),
        "eggs": product("Eggs", 150, size="12 ct", maker="Best"),
    }


def names(api, **query):
    node = api.get("/api/v1/navigation/", {"path": "category:dairy", **query}).json()
    assert node["count"] == len(node["products"])
    return [product["name"].split()[-1].lower() for product in node["products"]]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"sort": "price"}, "small eggs loose large"),
        ({"sort": "-price"}, "large loose eggs small"),
        ({"sort": "unit_price"}, "large loose small eggs"),
        ({"filter": "label:organic"}, "small large"),
        ({"filter": ["label:organic", "size:2-kg"]}, "large"),
        ({"filter": "brand:nobody"}, ""),
        ({"min_price": "1.50", "max_price": "2"}, "loose eggs"),
        ({"max_price": "0"}, ""),
    ],
)
def test_filters_and_sorting(guest_api, dairy, query, expected):
    assert names(guest_api, **query) == expected.split()


def test_sorting_follows_price_changes_and_open_price_cuts(guest_api, dairy):
    assert names(guest_api, sort="price")[0] == "small"
    factories.edit(dairy["small"], price=900)
    factories.promotion(products=[dairy["large"]], percent=90)
    factories.promotion(products=[dairy["loose"]], percent=99, code="SECRET")
    factories.promotion(products=[dairy["small"]], percent=99, min_spend=5000)
    assert names(guest_api, sort="price") == ["large", "eggs", "loose", "small"]
    assert names(guest_api, on_offer=True) == ["small", "large"]


def test_a_node_offers_its_filters_with_counts(guest_api, dairy):
    filters = guest_api.get("/api/v1/navigation/", {"path": "category:dairy"}).json()["filters"]
    labels = next(each["options"] for each in filters if each["name"] == "Label")
    assert labels == [{"name": "Organic", "step": "label:organic", "count": 2}]


def test_the_form_filters_the_page_and_keeps_its_choices(client, dairy):
    form = {"sort": "price", "min_price": "", "max_price": "", "filter": ["", "brand:acme"]}
    response = client.get("/aisles/category:dairy/", form)
    assertContains(response, 'value="brand:acme" selected')
    assertContains(response, "2 products")
    assertNotContains(response, ">Eggs<")


@pytest.mark.parametrize("query", [{"sort": "x"}, {"filter": "x"}, {"min_price": "cheap"}])
def test_a_bad_filter_is_refused_in_words(client, guest_api, dairy, query):
    assertContains(client.get("/aisles/", query), 'class="problem"', status_code=400)
    assert guest_api.get("/api/v1/navigation/", query).json()["errors_by_field"].keys() == {*query}
