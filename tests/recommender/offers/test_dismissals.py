import pytest
from pytest_django.asserts import assertContains, assertNotContains, assertRedirects

from recommender.offers import dismissals
from tests import factories

pytestmark = pytest.mark.django_db


@pytest.fixture
def tea():
    return factories.promotion(products=[factories.product("Tea")], percent=10, name="Tea time")


def post(client, change, **options):
    return client.post("/offers/dismiss/", {"change": change, "next": "/cart/"}, **options)


def shown(client):
    return [each["promotion"] for each in client.get("/api/v1/offers/").json()["results"]]


@pytest.mark.parametrize("who", ["client", "shopper"])
def test_a_dismissed_offer_stays_away_until_it_is_brought_back(request, tea, who):
    client = request.getfixturevalue(who)
    assertRedirects(post(client, f"dismiss:{tea.pk}"), "/cart/")
    assertNotContains(client.get("/cart/"), "Tea")
    assertContains(client.get("/offers/"), "Bring back Tea time")

    post(client, f"restore:{tea.pk}")
    assertContains(client.get("/cart/"), "Tea")
    assertNotContains(client.get("/offers/"), "Bring back")


def test_in_place_the_next_offer_moves_up_and_there_is_an_undo(client, tea):
    for number in range(5):
        factories.promotion(products=[factories.product(f"Soap {number}")], percent=5)
    response = post(client, f"dismiss:{tea.pk}", headers={"HX-Request": "true"})
    assertContains(response, 'class="tile"', 5)
    assertContains(response, f"restore:{tea.pk}")
    assertNotContains(response, "Tea")


def test_by_api_it_holds_for_the_household_and_for_nobody_else(api, shopper, guest_api, tea):
    url = f"/api/v1/offers/dismissed/{tea.pk}/"
    assert [api.put(url).status_code for _ in range(2)] == [204, 204]
    assert (shown(shopper), shown(guest_api)) == ([], [tea.pk])
    listed = api.get("/api/v1/offers/dismissed/").json()["results"]
    assert listed == [{"promotion": tea.pk, "name": "Tea time"}]
    assert api.delete(url).status_code == 204
    assert shown(shopper) == [tea.pk]


def test_the_cart_still_gets_a_dismissed_offer(api, household, tea):
    api.put(f"/api/v1/offers/dismissed/{tea.pk}/")
    factories.cart(household, {tea.products.get(): 1})
    assert api.get("/api/v1/cart/").json()["discount"] == "0.10"


def test_a_guests_dismissals_join_the_households_on_signing_in(client, user, api, tea):
    post(client, f"dismiss:{tea.pk}")
    client.force_login(user)
    assert shown(api) == []


def test_only_an_advertised_offer_can_be_dismissed(api):
    coded = factories.promotion(products=[factories.product()], percent=10, code="SECRET")
    for pk in (coded.pk, 10**30):
        assert api.put(f"/api/v1/offers/dismissed/{pk}/").status_code == 404


@pytest.mark.parametrize("change", ["", "dismiss:", "dismiss:x", "hide:1", "dismiss:" + 30 * "9"])
def test_a_garbled_form_is_refused(client, change):
    assert post(client, change).status_code == 400


def test_past_the_limit_the_oldest_comes_back(api, tea, monkeypatch):
    monkeypatch.setattr(dismissals, "MAX_DISMISSED", 1)
    soap = factories.promotion(products=[factories.product("Soap")], percent=5)
    for promotion in (tea, soap):
        api.put(f"/api/v1/offers/dismissed/{promotion.pk}/")
    assert shown(api) == [tea.pk]
