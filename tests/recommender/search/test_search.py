import pytest
from pytest_django.asserts import assertContains

from recommender.search import services
from recommender.search.models import FailedSearch, Synonym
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
    assertContains(client.get("/search/", {"q": "yogrut"}), "Showing results for “yogurt”")
    assertContains(client.get("/search/", {"q": "milk, bananas, xyzzy"}), "We found 2 of 3.")


def test_a_list_that_is_too_long_is_refused_and_kept(client, guest_api):
    text = "milk\n" * 201
    assert guest_api.post("/api/v1/lists/match/", {"text": text}).status_code == 400
    response = client.post("/list/", {"q": text})
    assertContains(response, "at most 200 entries")
    assertContains(response, text.strip())


def test_a_correction_can_be_turned_down(guest_api, grocery):
    corrected = guest_api.get("/api/v1/search/", {"q": "yogrut"}).json()
    as_typed = guest_api.get("/api/v1/search/", {"q": "yogrut", "as_typed": True}).json()
    assert (corrected["corrected"], as_typed["corrected"], as_typed["count"]) == ("yogurt", None, 0)


def test_a_new_barcode_is_found_with_or_without_its_leading_zero(guest_api):
    quince = factories.product("Quince")
    assert found(guest_api, "036000291452") == []
    factories.edit(quince, barcode="0036000291452")
    assert found(guest_api, "036000291452") == ["Quince"]


def test_stemming_follows_the_shops_language(guest_api):
    factories.product("Haus")
    assert found(guest_api, "Häusern") == []
    factories.shop(language="german")
    assert found(guest_api, "Häusern") == ["Haus"]


def test_suggestions_come_while_typing_but_not_for_a_list(client, guest_api, grocery):
    answer = guest_api.get("/api/v1/search/suggestions/", {"q": "bana"}).json()
    assert (answer["phrases"][0], answer["products"][0]["name"]) == ("bananas", "Bananas")
    assertContains(client.get("/search/suggestions/", {"q": "bana"}), 'role="option"')
    assert client.get("/search/suggestions/", {"q": "milk, bana"}).content == b""


def test_an_admin_mends_a_failed_search_with_a_synonym(client, admin_user, guest_api):
    factories.product("Bread roll")
    assert found(guest_api, "Stottie") == found(guest_api, "stottie") == []
    assert FailedSearch.objects.get(words="stottie").times == 2
    client.force_login(admin_user)
    assertContains(client.get("/admin/search/failedsearch/"), "synonym/add/?typed=stottie")
    client.post("/admin/search/synonym/add/", {"typed": "stottie", "finds": "bread roll"})
    assert found(guest_api, "stotties") == ["Bread roll"]
    assertContains(client.get("/admin/search/failedsearch/"), "Finds Bread roll")
    client.post(f"/admin/search/synonym/{Synonym.objects.get().pk}/delete/", {"post": "yes"})
    assert found(guest_api, "stottie") == []


def test_failed_searches_are_capped_and_leave_out_personal_details(guest_api, monkeypatch):
    monkeypatch.setattr(services, "MAX_FAILED_SEARCHES", 2)
    for query in ("xyzzy", "plugh", "frobozz", "ann@example.com", "(555) 010-0199"):
        found(guest_api, query)
    assert set(FailedSearch.objects.values_list("words", flat=True)) == {"plugh", "frobozz"}
