import pytest
from pytest_django.asserts import assertContains

from tests import factories

pytestmark = pytest.mark.django_db


def match(api, text):
    return api.post("/api/v1/lists/match/", {"text": text}).json()["entries"]


def found(api, query):
    return [each["name"] for each in api.get("/api/v1/search/", {"q": query}).json()["results"]]


def test_a_list_is_matched_entry_by_entry_and_nothing_is_dropped(guest_api, grocery):
    entries = match(guest_api, "2 x spaghetti, bannanas\nxyzzy")
    assert [entry["text"] for entry in entries] == ["2 x spaghetti", "bannanas", "xyzzy"]
    spaghetti, bananas, nothing = (entry["matches"] for entry in entries)
    assert (spaghetti[0]["sku"], spaghetti[0]["quantity"]) == (grocery["Spaghetti"].sku, 2)
    assert bananas[0]["name"] == "Bananas"
    assert nothing == []


def test_milk_is_the_households_own_milk(grocery):
    for user, name in ((grocery.cook, "Whole milk"), (grocery.cat_owner, "Skimmed milk")):
        assert match(factories.api_client(user), "milk")[0]["matches"][0]["name"] == name


def test_a_sold_out_product_is_not_matched(guest_api, grocery):
    factories.edit(grocery["Bananas"], stock=0)
    assert "Bananas" not in [each["name"] for each in match(guest_api, "bananas")[0]["matches"]]


def test_search_follows_the_catalogue_without_a_fit(guest_api):
    quince = factories.product("Quince")
    assert found(guest_api, "quinces") == ["Quince"]
    factories.edit(quince, name="Medlar")
    assert (found(guest_api, "quince"), found(guest_api, "medlar")) == ([], ["Medlar"])
    factories.edit(quince, on_sale=False)
    assert found(guest_api, "medlar") == []


def test_the_one_box_takes_a_search_or_a_list(client, grocery):
    assertContains(client.get("/search/", {"q": "yogrut"}), "Results for “yogurt”")
    assertContains(client.get("/search/", {"q": "milk, bananas, xyzzy"}), "We found 2 of 3.")


def test_a_list_that_is_too_long_is_refused_and_kept(client, guest_api):
    text = "milk\n" * 201
    assert guest_api.post("/api/v1/lists/match/", {"text": text}).status_code == 400
    response = client.post("/list/", {"q": text})
    assertContains(response, "at most 200 entries")
    assertContains(response, text.strip())
