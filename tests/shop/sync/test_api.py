from contextlib import closing
from datetime import date

import pytest
from django.contrib.auth.models import Permission
from django.db import connections

from shop.catalogue.models import Product
from shop.imports.product_columns import LAYOUT
from shop.imports.reading.reader import ATTRIBUTE
from shop.orders.models import Order
from shop.sync.serializers import MAX_PRODUCTS, SyncedProductSerializer
from tests import factories

PRODUCTS, STOCK, ORDERS = (
    f"/api/v1/staff/{name}/" for name in ("products", "stock", "order-history")
)
MILK = {
    "sku": "00123",
    "name": "=Milk",
    "price": "1.29",
    "category": "Dairy > Milk",
    "tax_rate": "8.875",
    "labels": ["Organic", "Local"],
    "allergens": "milk",
    "attributes": {"Fat": "3.5%"},
}


@pytest.fixture
def till(admin_user):
    return factories.api_client(admin_user)


def past(number="1", **fields):
    lines = [{"sku": "A", "quantity": 2, "price": "1.50"}]
    return {"household": "h", "number": number, "day": "2024-03-04", "lines": lines} | fields


def skus(client, **query):
    return [each["sku"] for each in client.get(PRODUCTS, query).json()["results"]]


def test_a_product_has_every_column_of_a_file_but_its_image():
    assert set(LAYOUT.columns) - SyncedProductSerializer().fields.keys() == {"image", ATTRIBUTE}


def test_what_is_sent_is_read_back_and_sending_that_changes_nothing(till):
    assert till.post(PRODUCTS, {"products": [MILK]}).json()["added"] == 1
    factories.product("Gone", on_sale=False, stock=0, sold_by="lb")
    listed = till.get(PRODUCTS).json()["results"]
    assert MILK.items() <= listed[0].items()
    assert till.post(PRODUCTS, {"products": listed}).json()["unchanged"] == 2


def test_a_dry_run_says_what_would_change(till):
    factories.product(sku="A", price=100)
    report = till.post(PRODUCTS, {"products": [{"sku": "A", "price": 10}], "dry_run": True}).json()
    assert report["changes"][0]["differences"] == [
        {"column": "price", "old": "$1.00", "new": "$10.00"}
    ]
    assert (report["price_jump_count"], Product.objects.get().price) == (1, 100)


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"price": "free"}, "price"),
        ({"price": "1.234"}, "price"),
        ({"price": None}, "price"),
        ({"stock": -1}, "stock"),
        ({"allergens": "gluten free"}, "allergens"),
        ({"attributes": {"Fat": "x" * 101}}, "attributes"),
    ],
)
def test_one_bad_product_stops_all_and_is_named_by_index_and_field(till, fields, field):
    response = till.post(PRODUCTS, {"products": [MILK, MILK | {"sku": "B"} | fields]})
    errors = response.json()["errors_by_field"]["products"]
    assert (response.status_code, list(errors), list(errors["1"])) == (400, ["1"], [field])
    assert not Product.objects.exists()


def test_a_batch_may_be_larger_than_other_calls_but_has_its_limit(till):
    response = till.post(PRODUCTS, {"products": [MILK] * (MAX_PRODUCTS + 1)})
    assert "no more than 5000" in str(response.json()["errors_by_field"])


def test_a_stock_level_leaves_open_orders_their_units(till, household):
    factories.order(household, {factories.product(sku="A", stock=20): 4})
    assert till.post(STOCK, {"levels": [{"sku": "A", "stock": 10}]}).json()["changed"] == 1
    assert Product.objects.get().available == 6
    response = till.post(STOCK, {"levels": [{"sku": "A", "stock": 1}, {"sku": "X", "stock": 1}]})
    assert response.json()["errors_by_field"] == {
        "levels": {"1": {"sku": ["there is no product 'X'."]}}
    }
    assert Product.objects.get().stock == 10


def test_past_orders_are_added_once(till):
    factories.product(sku="A")
    batch = {"orders": [past(), past(household=None, email="ann@example.com")]}
    assert [till.post(ORDERS, batch).json()["added"] for _ in range(2)] == [2, 0]
    [listed] = till.get(ORDERS, {"household": "h", "status": "imported"}).json()["results"]
    assert (listed["number"], listed["total"], listed["lines"][0]["sku"]) == ("1", "3.00", "A")
    assert till.get(ORDERS, {"first_day": "2024-03-05"}).json()["results"] == []


@pytest.mark.parametrize(
    ("order", "path"),
    [
        (
            past("2", lines=[{"sku": "A", "quantity": 1}, {"sku": "A", "quantity": 0}]),
            "lines 1 quantity",
        ),
        (past("2", day="1970-01-01"), "day"),
        (past("2", household=""), "household"),
        (past(), "number"),
    ],
)
def test_one_bad_order_stops_all_and_is_named(till, order, path):
    factories.product(sku="A")
    errors = till.post(ORDERS, {"orders": [past(), order]}).json()["errors_by_field"]
    for key in ["orders", "1", *path.split()]:
        assert list(errors) == [key]
        errors = errors[key]
    assert not Order.objects.exists()


@pytest.mark.parametrize(("address", "queries"), [(PRODUCTS, 8), (ORDERS, 12)])
def test_pages_follow_each_other_in_few_queries(
    till, household, address, queries, django_assert_max_num_queries
):
    for day in range(1, 16):
        factories.past_order(
            household, date(2024, 3, day), {factories.product(aisle=f"A > {day}"): 1}
        )
    till.get(address)
    with django_assert_max_num_queries(queries):
        first = till.get(address, {"page_size": 10}).json()
    second = till.get(first["next"]).json()
    assert (len(first["results"]), len(second["results"]), second["next"]) == (10, 5, None)


@pytest.mark.django_db(transaction=True)
def test_changed_since_gives_what_a_checkout_touched(till, household, no_broker):
    milk, _ = factories.product(sku="A", stock=5), factories.product(sku="B")
    till.post(ORDERS, {"orders": [past()]})
    since = till.get(PRODUCTS).json()["as_of"]
    assert skus(till, changed_since=since) == []
    order = factories.order(household, {milk: 1})
    assert skus(till, changed_since=since) == ["A"]
    listed = till.get(ORDERS, {"changed_since": since}).json()["results"]
    assert [each["id"] for each in listed] == [order.pk]


@pytest.mark.django_db(transaction=True)
def test_a_change_that_commits_late_is_not_missed(till, no_broker):
    factories.product(sku="A")
    with closing(connections.create_connection("default")) as other, other.cursor() as slow:
        slow.execute("BEGIN; UPDATE catalogue_product SET price = 1")
        since = till.get(PRODUCTS).json()["as_of"]
        slow.execute("COMMIT")
    assert skus(till, changed_since=since) == ["A"]


@pytest.mark.parametrize(
    ("codenames", "allowed"),
    [
        ([], set()),
        (["view_product", "add_order"], {("get", PRODUCTS)}),
        (["change_product", "view_order"], {("post", STOCK), ("get", ORDERS)}),
        (["add_order", "change_order"], {("post", ORDERS)}),
    ],
)
def test_each_call_takes_its_permissions(db, codenames, allowed):
    user = factories.user(is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
    client = factories.api_client(user)
    calls = {
        (method, address) for method in ("get", "post") for address in (PRODUCTS, STOCK, ORDERS)
    }
    assert {
        call for call in calls if getattr(client, call[0])(call[1]).status_code not in (403, 405)
    } == allowed
