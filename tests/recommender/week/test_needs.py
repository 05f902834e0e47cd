from datetime import date, timedelta

import numpy as np
import pytest
from django.core.management import call_command
from django.utils import timezone
from django.utils.formats import date_format
from pytest_django.asserts import assertContains, assertNotContains

from recommender.consent import move_stock_corrections
from recommender.week.needs import best_length
from recommender.week.reasons import how_often
from shop.cart.models import Cart
from shop.privacy.personalisation import set_personalised
from tests import factories
from tests.grocery import COOK

pytestmark = pytest.mark.django_db


@pytest.fixture
def cook(grocery):
    return factories.api_client(grocery.cook)


def section(api, name="items"):
    return {need["product"]["name"]: need for need in api.get("/api/v1/forecast/").json()[name]}


def test_the_length_gives_the_best_expected_f1():
    # F1 by length: 2 x 0.9 / 3, 2 x 1.7 / 4, 2 x 1.9 / 5, 2 x 2 / 6.
    assert best_length(np.array([0.9, 0.8, 0.2, 0.1]), 2) == 2
    assert best_length(np.array([]), 0) == 0


@pytest.mark.parametrize(
    ("days", "words"),
    [(1, "day"), (3, "3 days"), (6, "week"), (9, "week"), (15, "2 weeks"), (92, "3 months")],
)
def test_gaps_are_put_in_round_words(days, words):
    assert how_often(days) == f"every {words}"


def test_the_week_is_the_households_own_with_true_reasons(cook):
    week = section(cook)
    assert set(week) == set(COOK)
    last = date_format(timezone.localdate() - timedelta(weeks=1), "j\N{NO-BREAK SPACE}M")
    assert week["Bananas"]["reason"] == f"You buy this about every week; last on {last}"
    assert week["Bananas"]["quantity"] == 1


def test_a_single_purchase_claims_no_habit(api, household, grocery):
    factories.past_order(household, date(2024, 3, 12), {grocery["Cherry yogurt"]: 2})
    call_command("refit", verbosity=0)
    yogurt = section(api)["Cherry yogurt"]
    assert yogurt["reason"] == "You bought this on 12\N{NO-BREAK SPACE}Mar 2024"
    assert yogurt["quantity"] == 2


def test_a_lapsed_habit_is_not_claimed(api, household, grocery):
    for day in (5, 12, 19):
        factories.past_order(household, date(2024, 3, day), {grocery["Cherry yogurt"]: 1})
    call_command("refit", verbosity=0)
    assert section(api)["Cherry yogurt"]["reason"].startswith("Bought 3 times; last on 19")


def test_a_single_purchase_gives_no_pantry_estimate(shopper, household, grocery):
    factories.past_order(household, timezone.localdate(), {grocery["Whole milk"]: 2})
    call_command("refit", verbosity=0)
    assert shopper.get("/api/v1/learned/").json()["pantry"] == []
    assertContains(shopper.get("/learned/"), "Once you have bought something on two days")


def test_a_tile_adds_the_usual_quantity(shopper, household, grocery):
    yogurt = grocery["Cherry yogurt"]
    factories.past_order(household, timezone.localdate() - timedelta(weeks=1), {yogurt: 4})
    call_command("refit", verbosity=0)
    assertContains(shopper.get("/"), f'value="more:{yogurt.pk}:4"')
    shopper.post("/cart/change/", {"change": f"more:{yogurt.pk}:4"})
    assert Cart.objects.get(household=household).quantities() == {yogurt.pk: 4}


def test_the_week_says_that_it_follows_an_open_order(client, grocery):
    client.force_login(grocery.cook)
    assertNotContains(client.get("/"), "after your order for")
    factories.slot_pattern()
    order = factories.order(grocery.cook.household, {grocery["Bananas"]: 1})
    call_command("refit", verbosity=0)
    day = date_format(timezone.localtime(order.slot.starts_at), "l j F")
    assertContains(client.get("/"), f"after your order for {day}.")


def test_turning_the_whole_week_down_brings_nothing_else_in(cook, client, grocery):
    for name in COOK:
        cook.put(f"/api/v1/learned/unwanted/{grocery[name].sku}/")
    assert section(cook) == {}
    client.force_login(grocery.cook)
    assertContains(client.get("/"), "nothing to suggest for your week")


def test_what_cannot_be_bought_is_left_out(cook, grocery):
    factories.edit(grocery["Bananas"], stock=0)
    factories.edit(grocery["Spaghetti"], on_sale=False)
    assert set(section(cook)) == {"Whole milk", "Pasta sauce"}


def test_a_household_with_no_order_has_an_empty_week_and_a_welcome(api, shopper, grocery):
    assert section(api) == section(api, "running_low") == {}
    assertContains(shopper.get("/"), "After your first order")
    assertContains(shopper.get("/learned/"), "Nothing yet")


def test_adding_the_week_twice_adds_it_once(cook):
    cook.post("/api/v1/forecast/add/")
    lines = cook.post("/api/v1/forecast/add/").json()["lines"]
    assert {line["name"]: line["quantity"] for line in lines} == dict.fromkeys(COOK, 1)


def test_weekly_goods_run_low_but_not_those_bought_in_bulk(cook, grocery):
    factories.past_order(grocery.cook.household, timezone.localdate(), {grocery["Spaghetti"]: 12})
    call_command("refit", verbosity=0)
    low = section(cook, "running_low")
    assert "Bananas" in low
    assert "Spaghetti" not in low


def test_a_fortnightly_good_runs_low_when_the_pantry_says_so(cook, grocery):
    for weeks in (2, 4, 6, 8):
        day = timezone.localdate() - timedelta(weeks=weeks)
        factories.past_order(grocery.cook.household, day, {grocery["Plain yogurt"]: 1})
    call_command("refit", verbosity=0)
    pantry = cook.get("/api/v1/learned/").json()["pantry"]
    short = {each["sku"] for each in pantry if each["packs"] < each["packs_a_week"]}
    assert grocery["Plain yogurt"].sku in short
    assert {need["product"]["sku"] for need in section(cook, "running_low").values()} == short


def test_nothing_is_forgotten_of_a_type_that_is_in_the_cart(cook, client, grocery):
    factories.slot_pattern()
    factories.cart(grocery.cook.household, {grocery["Whole milk"]: 1, grocery["Baby bananas"]: 1})
    assert set(section(cook, "forgotten")) == {"Spaghetti", "Pasta sauce"}
    client.force_login(grocery.cook)
    for url in ("/cart/", "/checkout/"):
        assertContains(client.get(url), "Forgotten something?")
    cook.post("/api/v1/forecast/add/")
    assertNotContains(client.get("/checkout/"), "Forgotten something?")


def test_still_have_some_counts_at_once_and_raises_the_stock(cook, grocery):
    def bananas_at_home():
        pantry = cook.get("/api/v1/learned/").json()["pantry"]
        return next(each["packs"] for each in pantry if each["type"] == "Bananas")

    before, url = bananas_at_home(), f"/api/v1/learned/still-have/{grocery['Bananas'].sku}/"
    assert cook.put(url).status_code == 204
    assert "Bananas" not in section(cook) | section(cook, "running_low")
    call_command("refit", verbosity=0)
    assert bananas_at_home() > before + 0.5
    cook.delete(url)
    call_command("refit", verbosity=0)
    assert "Bananas" in section(cook)


def test_an_unwanted_product_is_suggested_nowhere_until_undone(cook, grocery):
    bananas = grocery["Bananas"]
    factories.promotion(products=[bananas], percent=10)

    def places():
        match = cook.post("/api/v1/lists/match/", {"text": "bananas"}).json()["entries"][0]
        offers = cook.get("/api/v1/offers/").json()["results"]
        promoted = cook.get("/api/v1/navigation/").json()["promoted"]
        return [
            "Bananas" in section(cook) | section(cook, "running_low") | section(cook, "forgotten"),
            bananas.sku in [offer["product"]["sku"] for offer in offers],
            bananas.sku in [product["sku"] for product in promoted],
            bananas.sku == match["matches"][0]["sku"],
        ]

    cook.put(f"/api/v1/learned/unwanted/{bananas.sku}/")
    assert places() == [False] * 4
    assert cook.get("/api/v1/learned/").json()["unwanted"] == [bananas.sku]
    cook.delete(f"/api/v1/learned/unwanted/{bananas.sku}/")
    assert places() == [True] * 4


def test_the_page_corrects_in_place_and_offers_to_undo(client, grocery):
    client.force_login(grocery.cook)
    pk = grocery["Bananas"].pk
    response = client.post("/learned/tell/", {"tell": f"hide:{pk}"}, headers={"HX-Request": "true"})
    assertContains(response, f'value="show:{pk}"')
    assertNotContains(response, f'value="more:{pk}"')
    assertContains(client.get("/learned/"), f'value="show:{pk}"')
    assert client.post("/learned/tell/", {"tell": "hide:x"}).status_code == 400


def test_the_learned_bundles_are_the_households(cook):
    bundles = cook.get("/api/v1/learned/").json()["bundles"]
    assert {"Bananas", "Spaghetti"} <= {name for bundle in bundles for name in bundle["types"]}
    assert sum(bundle["utility"] for bundle in bundles) == pytest.approx(1)


def test_the_admin_sees_next_weeks_demand_likeliest_first(admin_client, grocery):
    listed = admin_client.get("/admin/week/expectedsale/").context["cl"].result_list
    packs = {product.name: product.packs for product in listed}
    assert 0.5 < packs["Bananas"] < 1.2
    assert packs["Baby bananas"] < 0.1
    assert list(packs.values()) == sorted(packs.values(), reverse=True)


def test_a_household_that_opted_out_has_no_stock_noted(api, household):
    milk = factories.product()
    set_personalised(household, personalised=False)
    assert api.put(f"/api/v1/learned/still-have/{milk.sku}/").status_code == 409
    assert not household.stock_corrections.exists()


def test_a_household_that_opted_out_takes_on_no_stock_notes_in_a_merger(household):
    joining = factories.user().household
    joining.stock_corrections.create(product=factories.product(), day=timezone.localdate())
    set_personalised(household, personalised=False)
    move_stock_corrections(joining, household)
    assert not household.stock_corrections.exists()
