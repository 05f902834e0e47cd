from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from navigation.models import SharedTree, StoredTree
from navigation.store import GRACE
from navigation.visits import COOKIE, PAUSE
from recommender.fitting import refit_household
from tests import factories

pytestmark = pytest.mark.django_db


def whole_tree(client, path="", **query):
    """Every node's branches and products, in order."""
    node = client.get("/api/v1/navigation/", {"path": path, **query}).json()
    below = [(each["name"], whole_tree(client, each["path"], **query)) for each in node["branches"]]
    return below, [product["sku"] for product in node["products"]]


def turn_to_cats(grocery, user):
    names = ["Kitten cat food", "Scented cat litter"]
    for days_ago in range(1, 13):
        day = timezone.localdate() - timedelta(days=days_ago)
        factories.past_order(user.household, day, {grocery[name]: 1 for name in names})
    call_command("refit", verbosity=0)


@pytest.mark.parametrize("signed_in", [True, False])
def test_a_visit_keeps_its_tree_through_a_refit_of_everything(client, grocery, signed_in):
    if signed_in:
        client.force_login(grocery.cook)
    assert client.get("/").cookies[COOKIE]["max-age"] == PAUSE.total_seconds()
    before = whole_tree(client)
    turn_to_cats(grocery, grocery.cook)
    assert whole_tree(client) == before
    del client.cookies[COOKIE]
    assert whole_tree(client) != before


def test_a_client_without_cookies_sends_the_token_back(grocery):
    api = factories.api_client(grocery.cook)
    token, before = api.get("/api/v1/navigation/").json()["visit"], whole_tree(api)
    turn_to_cats(grocery, grocery.cook)
    assert whole_tree(factories.api_client(grocery.cook), visit=token) == before
    assert whole_tree(factories.api_client(grocery.cook)) != before


def test_after_an_order_the_next_visit_waits_for_the_tree_that_has_read_it(grocery):
    api, household = factories.api_client(grocery.cook), grocery.cook.household
    api.get("/api/v1/navigation/")
    factories.order(household, {grocery["Cat food"]: 1})
    api.get("/api/v1/navigation/")
    refit_household(household.pk, timezone.localdate())
    newest = StoredTree.objects.filter(fit=household.pk).latest("pk")
    assert api.get("/api/v1/navigation/").json()["visit"].endswith(f"-{newest.pk}")


def test_a_token_never_opens_another_households_tree(grocery):
    theirs = factories.api_client(grocery.cat_owner).get("/api/v1/navigation/").json()["visit"]
    own = whole_tree(factories.api_client(grocery.cook))
    relabelled = f"{grocery.cook.household_id}-{theirs.partition('-')[2]}"
    for token in (theirs, relabelled, "nonsense", "9" * 30 + "-0-0-0"):
        assert whole_tree(factories.api_client(grocery.cook), visit=token) == own


def test_browsing_writes_nothing(client, grocery, django_assert_max_num_queries):
    client.force_login(grocery.cook)
    client.get("/")
    with django_assert_max_num_queries(12) as queries:
        client.get("/aisles/")
    assert all(query["sql"].startswith("SELECT") for query in queries)


def test_trees_go_once_no_visit_can_be_using_them(grocery):
    first = [*StoredTree.objects.filter(fit=grocery.cook.household_id), SharedTree.objects.get()]
    for _ in range(2):
        turn_to_cats(grocery, grocery.cook)
        for model in (StoredTree, SharedTree):
            model.objects.update(built_at=timezone.now() - 2 * GRACE)
    assert first[0] not in StoredTree.objects.all()
    turn_to_cats(grocery, grocery.cook)
    assert first[1] not in SharedTree.objects.all()
    assert StoredTree.objects.filter(fit=grocery.cook.household_id).count() == 2
