import json
from datetime import timedelta
from io import StringIO

import numpy as np
import pytest
from django.core.management import call_command
from django.utils import timezone

from evaluation.navigation import CategoryTree
from navigation.tree import Facets
from shop.catalogue.listing import Listing
from tests import factories


def walk(api, sku, path=""):
    """The cost and clicks of reading down the API's pages to the first option that fits."""

    def pages(path):
        first = api.get("/api/v1/navigation/", {"path": path}).json()
        later = ({"path": path, "page": page} for page in range(2, first["pages"] + 1))
        return [first, *(api.get("/api/v1/navigation/", query).json() for query in later)]

    def holds(path):
        query = {"path": path, "az": True}
        count = api.get("/api/v1/navigation/", query).json()["pages"]
        every = (api.get("/api/v1/navigation/", query | {"page": n + 1}) for n in range(count))
        return any(each["sku"] == sku for page in every for each in page.json()["products"])

    read = 0
    for clicks, page in enumerate(pages(path), 1):
        for option in page["promoted"] + page["branches"] + page["products"]:
            read += 1
            own = np.array([read + 3 * clicks, clicks])
            if option.get("sku") == sku:
                return own
            if "path" in option and holds(option["path"]):
                return own + walk(api, sku, option["path"])
    raise AssertionError(f"{sku} is not at {path}.")


@pytest.mark.django_db
def test_walking_the_api_costs_what_the_evaluation_reports(guest_api):
    rng, today = np.random.default_rng(0), timezone.localdate()
    # Two pages of branches at the top, two of products in one aisle, and overlapping labels.
    products = [factories.product("Thing", aisle=f"Aisle {n % 26}") for n in range(78)]
    products += [factories.product("Whole milk", aisle="Milk") for _ in range(30)]
    products += [
        factories.product("Tea", aisle="Tea", labels=["Halal", "Vegan", "Kosher"][n % 3 :][:2])
        for n in range(45)
    ]
    users = [factories.user(), factories.user()]
    for user in users:
        usual = rng.choice(products, 8, replace=False)
        for weeks_ago in range(1, 6):
            bought = dict.fromkeys(rng.choice(usual, 5), 1)
            factories.past_order(user.household, today - timedelta(weeks=weeks_ago), bought)
    call_command("refit", verbosity=0)
    hidden = [[products[25], products[107], products[n], products[-n]] for n in (1, 2)]
    apis = {"larder": map(factories.api_client, users), "population": [guest_api] * 2}
    walked = {
        method: [
            [walk(api, each.sku) for each in order]
            for api, order in zip(clients, hidden, strict=True)
        ]
        for method, clients in apis.items()
    }

    for user, order in zip(users, hidden, strict=True):
        factories.past_order(user.household, today, dict.fromkeys(order, 1))
    call_command(
        "evaluate", "navigation", "--json", f"--cutoff={today}", stdout=(out := StringIO())
    )
    report = json.loads(out.getvalue())
    for method, costs in walked.items():
        cost, clicks = np.mean(costs, axis=(0, 1))
        assert report[method] == pytest.approx({"cost": cost, "clicks": clicks})
    assert report.keys() == {*walked, "paper", "aisles_az", "aisles_popular", "bound"}


def test_the_rivals_follow_categories_to_a_list_of_best_sellers():
    listings = [Listing(pk, "", category=(name,)) for pk, name in enumerate("AABB")]
    facets, sales = Facets().overlay(dict(enumerate(listings))), np.array([1.0, 2, 3, 4])
    a_to_z, popular = (CategoryTree(facets, sales, alphabetical=each) for each in (True, False))
    assert [a_to_z.route_to(row).cost for row in range(4)] == [4 + 5, 4 + 4, 5 + 5, 5 + 4]
    assert [popular.route_to(row).cost for row in range(4)] == [5 + 5, 5 + 4, 4 + 5, 4 + 4]
