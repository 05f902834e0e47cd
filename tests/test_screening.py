"""One contract, over everything that puts a product forward or adds it unasked."""

from dataclasses import dataclass
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from pytest_django.asserts import assertContains

from recommender.advisor import Advisor
from recommender.week.needs import popular
from shop.accounts.diet import set_diet
from shop.accounts.models import Household
from shop.cart.visit import Visit
from shop.catalogue.models import Product
from shop.fulfilment.substitutes import Substitutes
from shop.orders.models import Order, OrderLine
from shop.promotions.till import Till
from shop.standing.filling import fill
from shop.standing.models import StandingOrder
from tests import factories

pytestmark = pytest.mark.django_db

ANYTHING_GOES = {"allergens": [], "diets": [], "sensitive_opt_ins": ["medicines"]}


@dataclass
class Scene:
    """The household buys both every week, and the usual one has sold out."""

    household: Household
    api: object
    usual: Product
    subject: Product
    order: Order

    def get(self, path, **query):
        response = self.api.get(f"/api/v1/{path}/", query)
        assert response.status_code == 200
        return response.json()


def skus(products):
    return [each.get("product", each)["sku"] for each in products]


def offers_page(scene):
    return skus(scene.get("offers")["results"])


def five_offers(scene):
    return skus(scene.get("offers/beside-cart"))


def nudge(scene):
    factories.cart(scene.household, {scene.subject: 1})
    return skus(each for each in scene.get("offers/beside-cart") if each["one_more_saves"])


def aisles(scene):
    top = scene.get("navigation")
    return skus(top["promoted"] + top["suggested"])


def front_page(scene):
    advisor = Visit(scene.household, timezone.now()).part(Advisor)
    return [tile.product.sku for tile in popular(advisor)]


def typing(scene):
    return skus(scene.get("search/suggestions", q="picn")["products"])


def week(scene):
    return skus(scene.get("forecast")["items"])


def running_low(scene):
    return skus(scene.get("forecast")["running_low"])


def forgotten(scene):
    return skus(scene.get("forecast")["forgotten"])


def add_all(scene):
    return skus(scene.api.post("/api/v1/forecast/add/").json()["lines"])


def shopping_list(scene):
    [entry] = scene.api.post("/api/v1/lists/match/", {"text": "picnic pot"}).json()["entries"]
    return skus(entry["matches"][:1]) if entry["status"] == "sure" else []


def reordering(scene):
    return [each["replacement"] for each in scene.get(f"orders/{scene.order.pk}/reorder")]


def standing_order(scene):
    standing = StandingOrder(household=scene.household, cap=9999)
    filling = fill(standing, {}, {scene.subject: 1}, Till(timezone.now(), scene.household.pk), 0)
    return [product.sku for product in filling.suggested]


def picking(scene):
    substitutes = Substitutes(Order.objects.get(pk=scene.order.pk))
    return [product.sku for product in substitutes.suggest(scene.usual)]


SHOWING = {offers_page, five_offers, nudge, aisles, front_page, typing}
ADDING = {
    *(week, running_low, forgotten, add_all),
    *(shopping_list, reordering, standing_order, picking),
}


def set_scene(user, **facts):
    household = user.household
    usual = factories.product("Picnic pot", aisle="Deli > Pots", stock=0)
    subject = factories.product("Picnic pot with lid", aisle="Deli > Pots", **facts)
    for number in range(40):
        factories.product(f"Tool {number}", aisle=f"Shed {number % 5} > Rack {number % 10}")
    factories.promotion("n_for_m", [subject], buy=2, pay=1)
    today = timezone.localdate()
    first = factories.past_order(household, today - timedelta(weeks=9), {usual: 1})
    for weeks in range(1, 9):
        factories.past_order(household, today - timedelta(weeks=weeks), {usual: 1, subject: 1})
    call_command("refit", verbosity=0)
    return Scene(household, factories.api_client(user), usual, subject, first)


def offering(scene):
    """The surfaces on which the subject appears. None of them sees what another did."""
    found = set()
    for surface in SHOWING | ADDING:
        with transaction.atomic():
            if scene.subject.sku in surface(scene):
                found.add(surface)
            transaction.set_rollback(True)
    return found


@pytest.mark.parametrize(
    ("facts", "choices"),
    [
        ({"contains": ["sesame"], "allergens_complete": True}, {"allergens": ["sesame"]}),
        ({"may_contain": ["sesame"], "allergens_complete": True}, {"allergens": ["sesame"]}),
        ({"holds": ["fish"]}, {"diets": ["vegetarian"]}),
        ({"sensitive": "medicines"}, {"sensitive_opt_ins": ["alcohol"]}),
    ],
    ids=["contains", "may contain", "diet", "sensitive"],
)
def test_what_a_household_avoids_is_put_forward_nowhere_and_is_still_found(user, facts, choices):
    scene = set_scene(user, **facts)
    set_diet(scene.household, **ANYTHING_GOES)
    assert offering(scene) == SHOWING | ADDING
    set_diet(scene.household, **choices)
    assert offering(scene) == set()
    assert scene.subject.sku in skus(scene.get("search", q="picnic pot")["results"])


def test_unknown_allergens_are_shown_but_added_only_if_the_household_has_had_the_product(user):
    scene = set_scene(user)
    set_diet(scene.household, allergens=["sesame"])
    assert offering(scene) == SHOWING | ADDING
    OrderLine.objects.filter(product=scene.subject).delete()
    assert offering(scene) == SHOWING
    scene.subject = factories.edit(scene.subject, allergens_complete=True)
    assert offering(scene) == SHOWING | ADDING


def test_what_seems_to_hold_an_allergen_is_never_shown_and_is_added_only_if_they_have_had_it(user):
    scene = set_scene(user, holds=["eggs"])
    set_diet(scene.household, allergens=["eggs"])
    assert offering(scene) == ADDING
    OrderLine.objects.filter(product=scene.subject).delete()
    assert offering(scene) == set()


def test_nothing_of_a_type_is_offered_just_after_still_have_some(user):
    scene = set_scene(user)
    scene.api.put(f"/api/v1/learned/still-have/{scene.usual.sku}/")
    scene.household.refresh_from_db()
    quiet = {offers_page, five_offers, aisles, front_page, week, running_low, forgotten, add_all}
    assert offering(scene) == (SHOWING | ADDING) - quiet


def test_a_guest_is_suggested_nothing_sensitive_and_gets_what_they_name(guest_api, client):
    for name, aisle in [("Pale ale", "Beer"), ("Pregnancy test", "Health"), ("Pretzels", "Snacks")]:
        factories.promotion(products=[factories.product(name, aisle=aisle)], percent=10)
    home = client.get("/").text
    assert ["Pale ale" in home, "Pregnancy" in home, "Pretzels" in home] == [False, False, True]

    def typed(start):
        return guest_api.get("/api/v1/search/suggestions/", {"q": start}).text

    assert "Pretzels" in typed("pre")
    assert "pregnancy" not in typed("pre").lower()
    assert "Pregnancy test" in typed("pregnancy test")
    [entry] = guest_api.post("/api/v1/lists/match/", {"text": "beer"}).json()["entries"]
    assert (entry["status"], entry["matches"][0]["name"]) == ("sure", "Pale ale")


def test_a_wine_may_stand_in_for_a_wine_that_was_ordered(household):
    red, other = (factories.product(name, aisle="Wine") for name in ("House red", "Table red"))
    order = factories.past_order(household, timezone.localdate(), {red: 1})
    assert Substitutes(order).suggest(red) == [other]


def test_a_list_never_swaps_what_is_avoided_for_something_else_unseen(api, household):
    factories.product("Chicken", aisle="Poultry")
    factories.product("Vegan chicken", aisle="Meat alternatives")
    set_diet(household, diets=["vegetarian"])
    [entry] = api.post("/api/v1/lists/match/", {"text": "chicken"}).json()["entries"]
    assert entry["status"] == "doubtful"
    assert [each["name"] for each in entry["matches"]] == ["Vegan chicken", "Chicken"]


def test_a_list_offers_what_was_asked_for_before_a_familiar_product_that_is_not(api, household):
    factories.product("Pink salt", aisle="Salt")
    black = factories.product("Black salt", aisle="Salt")
    factories.past_order(household, timezone.localdate(), {black: 1})
    set_diet(household, allergens=["mustard"])
    [entry] = api.post("/api/v1/lists/match/", {"text": "pink salt"}).json()["entries"]
    assert entry["status"] == "doubtful"
    assert [each["name"] for each in entry["matches"]] == ["Pink salt", "Black salt"]


def test_choices_cost_no_query_and_leave_five_offers_however_many_they_exclude(api, household):
    for number in range(40):
        factories.promotion(products=[factories.product(f"Ham {number}")], percent=50)
    for number in range(5):
        factories.promotion(products=[factories.product(f"Tea {number}")], percent=5)

    def five_and_queries():
        with CaptureQueriesContext(connection) as queries:
            api.post("/api/v1/lists/match/", {"text": "tea\nham"})
            five = api.get("/api/v1/offers/beside-cart/").json()
        return [each["product"]["name"][:3] for each in five], len(queries)

    five_and_queries()
    _, queries = five_and_queries()
    set_diet(household, diets=["vegetarian"], allergens=["soy"])
    assert five_and_queries() == (["Tea"] * 5, queries)


def test_whatever_else_is_added_is_warned_of_on_every_page_and_in_the_api(shopper, api, household):
    pie = factories.product("Chicken pie", contains=["milk"])
    factories.slot_pattern()
    factories.cart(household, {pie: 1})
    set_diet(household, allergens=["milk", "soy"], diets=["vegan", "vegetarian"])
    text = "Contains milk. Not vegan. May not be vegetarian. Allergens unknown."
    for url in ("/cart/", "/checkout/"):
        assertContains(shopper.get(url), text)
    line = {"sku": pie.sku, "quantity": 1}
    for answer in (
        api.get(f"/api/v1/products/{pie.sku}/").json(),
        api.get("/api/v1/cart/").json()["lines"][0],
        api.post("/api/v1/quote/", {"lines": [line]}, format="json").json()["lines"][0],
    ):
        codes = [warning["code"] for warning in answer["warnings"]]
        assert codes == ["contains", "breaks_diet", "may_break_diet", "allergens_unknown"]
    factories.cart(household, {pie: 0})
    for url in (pie.get_absolute_url(), "/search/?q=pie", "/search/?q=pie,tea"):
        assertContains(shopper.get(url), text)


def test_unknown_allergens_alone_are_marked_quietly(shopper, household):
    factories.product("Tea")
    set_diet(household, allergens=["soy"])
    assertContains(shopper.get("/search/?q=tea"), 'quiet">Allergens unknown.')
