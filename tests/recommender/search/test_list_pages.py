from datetime import timedelta

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from recommender.search import services
from recommender.search.current import FRESH_FOR, current_list
from shop.cart.models import Cart
from shop.cart.services import empty_cart
from shop.cart.visit import Visit
from tests import factories

pytestmark = pytest.mark.django_db


def match(api, text):
    return api.post("/api/v1/lists/match/", {"text": text}).json()["entries"]


def next_visit(client):
    return Visit.of(client.get("/").wsgi_request)


def test_only_a_sure_match_is_chosen_for_the_shopper(client, guest_api):
    milk, bread = factories.product("Whole milk"), factories.product("Bread")
    factories.product("Bananas", stock=0)
    text = "goat milk\nbread\nbananas\nxyzzy\nBread:\n99 x whole milk"
    statuses = ["doubtful", "sure", "sold_out", "not_found", "doubtful", "doubtful"]
    assert [entry["status"] for entry in match(guest_api, text)] == statuses
    page = client.post("/list/", {"q": text})
    assertContains(page, f'value="{bread.pk}:1" checked', count=1)
    assertNotContains(page, f'value="{milk.pk}:1" checked')
    assertContains(page, "xyzzy")


def test_merged_amounts_are_covered_by_each_products_own_packs(guest_api):
    factories.product("Flour", size="400 g")
    factories.product("Flour", sold_by="weight")
    factories.product("Flour")
    [entry] = match(guest_api, "flour 500g\nFlour 500 g")
    assert entry["amounts"] == [{"count": 1, "size": 1000, "unit": "g"}]
    covers = [(each["quantity"], each["converted"]) for each in entry["matches"]]
    assert covers == [(3, True), (1000, True), (1, False)]


def test_an_allergen_or_unwanted_product_is_never_chosen_but_is_still_found(api, household):
    nutty = factories.product("Granola", contains=["peanuts"])
    plain = factories.product("Crunchy granola")
    household.allergens = ["peanuts"]
    household.save()
    assert [each["sku"] for each in match(api, "granola")[0]["matches"]] == [plain.sku, nutty.sku]
    household.unwanted = [plain.pk]
    household.save()
    assert match(api, "granola")[0]["status"] == "doubtful"
    assert api.get("/api/v1/search/", {"q": "granola"}).json()["count"] == 2


def test_a_swap_is_remembered_for_that_household_until_it_is_forgotten(shopper, api, household):
    milk, oat = factories.product("Milk"), factories.product("Oat milk")
    shopper.post("/list/fill/", {"entry-1": "milk", "first-1": milk.pk, "line-1": f"{milk.pk}:1"})
    assert not household.corrections.exists()
    shopper.post("/list/fill/", {"entry-1": "milk", "first-1": milk.pk, "line-1": f"{oat.pk}:2"})
    assert Cart.objects.get().quantities() == {milk.pk: 1, oat.pk: 2}
    [entry] = match(api, "3 x Milk")
    assert (entry["remembered"], entry["matches"][0]["sku"]) == (True, oat.sku)
    assert match(factories.api_client(factories.user()), "milk")[0]["matches"][0]["sku"] == milk.sku
    assertContains(shopper.get("/list/choices/"), "Oat milk")
    shopper.post(f"/list/choices/{household.corrections.get().pk}/forget/")
    assert match(api, "milk")[0]["matches"][0]["sku"] == milk.sku


def test_a_choice_for_merged_entries_is_remembered_under_their_words(api):
    factories.product(name="Whole milk")
    oat = factories.product(name="Oat drink")
    [entry] = match(api, "milk, 2 milk")
    choices = [{"text": entry["text"], "sku": oat.sku}]
    api.post("/api/v1/lists/fill/", {"text": "milk, 2 milk", "choices": choices}, format="json")
    [again] = match(api, "milk")
    assert (again["remembered"], again["matches"][0]["sku"]) == (True, oat.sku)


def test_a_choice_is_remembered_under_all_of_its_entrys_words(api):
    factories.product(name="Large eggs")
    quail, text = factories.product(name="Quail eggs"), "2 packs 12 eggs"
    choices = [{"text": text, "sku": quail.sku}]
    api.post("/api/v1/lists/fill/", {"text": text, "choices": choices}, format="json")
    assert [match(api, each)[0]["remembered"] for each in (text, "eggs")] == [True, False]


def test_a_products_name_stays_text_among_the_options(client):
    factories.product(name="<i>Whole</i> milk")
    assertContains(client.post("/list/", {"q": "milk"}), "&lt;i&gt;Whole&lt;/i&gt; milk")


def test_a_correction_can_name_what_search_cannot_find(api):
    quince = factories.product("Quince")
    url = "/api/v1/lists/corrections/"
    assert api.post(url, {"words": "500 g", "sku": quince.sku}).status_code == 400
    assert api.post(url, {"words": "xyzzy", "sku": quince.sku}).status_code == 201
    assert match(api, "xyzzy")[0]["status"] == "sure"


def test_a_list_is_saved_opened_and_deleted_by_its_household_alone(shopper, household, guest_api):
    factories.product("Milk")
    shopper.post("/list/save/", {"name": "Weekly", "q": "bread"})
    page = shopper.post("/list/save/", {"name": "Weekly", "q": "milk"}, follow=True)
    assertContains(page, "We found 1 of 1.")
    pk = household.lists.get().pk
    assertContains(shopper.get("/list/"), "Weekly")
    assert factories.api_client(factories.user()).get(f"/api/v1/lists/{pk}/").status_code == 404
    assert guest_api.post("/api/v1/lists/", {"name": "A", "text": "milk"}).status_code == 401
    shopper.post(f"/list/{pk}/delete/")
    assert not household.lists.exists()


def test_saved_lists_have_limits(api, shopper, monkeypatch):
    monkeypatch.setattr(services, "MAX_LISTS", 1)
    lists = [("A", "milk"), ("A", "eggs"), ("B", "milk"), ("A", "milk\n" * 201)]
    answers = [api.post("/api/v1/lists/", {"name": name, "text": text}) for name, text in lists]
    assert [answer.status_code for answer in answers] == [201, 201, 409, 400]
    assertContains(shopper.post("/list/save/", {"name": "B", "q": "milk"}), "Delete one first.")


def test_a_list_can_be_changed_when_a_merger_has_left_too_many(household, monkeypatch):
    monkeypatch.setattr(services, "MAX_LISTS", 1)
    for name in "AB":
        household.lists.create(name=name, text="milk")
    assert services.save_list(household, "A", "eggs").text == "eggs"


def test_the_current_list_lasts_through_sign_in_until_it_is_stale_or_ordered(client, grocery):
    cart = factories.cart(grocery.cook.household, {})
    empty_cart(cart)
    client.post("/list/", {"q": "2 x spagetti, xyzzy"})
    client.force_login(grocery.cook)
    visit = next_visit(client)
    [listed] = current_list(visit)
    assert (listed.words, listed.type_ids[0] > 0) == ("spaghetti", True)
    visit.now += FRESH_FOR + timedelta(seconds=1)
    assert current_list(visit) == []
    empty_cart(cart)
    assert current_list(next_visit(client)) == []
