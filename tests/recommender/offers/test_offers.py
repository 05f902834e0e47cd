from datetime import UTC, datetime, time, timedelta

import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from recommender.offers.board import Board
from shop.accounts.diet import set_diet
from shop.cart.visit import Visit
from tests import factories

pytestmark = pytest.mark.django_db


@pytest.fixture
def promoted(grocery):
    names = ["Pasta sauce", "Cat litter", "Plain yogurt"]
    return {name: factories.promotion(products=[grocery[name]], percent=10) for name in names}


def offers(api):
    results = api.get("/api/v1/offers/").json()["results"]
    return {offer["product"]["name"]: offer["reason"] for offer in results}


def five(api):
    results = api.get("/api/v1/offers/beside-cart/").json()
    return {offer["product"]["name"]: offer["reason"] for offer in results}


@pytest.mark.parametrize(
    ("in_cart", "first", "reason"),
    [
        ("Spaghetti", "Pasta sauce", "Often bought with spaghetti"),
        ("Cat food", "Cat litter", "Often bought with cat food"),
    ],
)
def test_a_strangers_offers_follow_the_cart(guest_api, grocery, promoted, in_cart, first, reason):
    guest_api.put(f"/api/v1/cart/lines/{grocery[in_cart].sku}/", {"quantity": 1})
    assert next(iter(offers(guest_api).items())) == (first, reason)


def test_with_an_empty_cart_offers_follow_the_household(grocery, promoted):
    assert next(iter(offers(factories.api_client(grocery.cook)))) == "Pasta sauce"
    assert next(iter(offers(factories.api_client(grocery.cat_owner)))) == "Cat litter"


def test_only_offers_that_can_be_had_are_shown(guest_api):
    today = timezone.localdate()
    for name, terms in {
        "Open": {},
        "Coded": {"code": "SECRET"},
        "Paused": {"paused": True},
        "Ended": {"last_day": today - timedelta(days=1)},
        "Coming": {"first_day": today + timedelta(days=1)},
        "Used up": {"limit_total": 1, "times_used": 1},
    }.items():
        factories.promotion(products=[factories.product(name)], percent=10, **terms)
    factories.promotion(products=[factories.product("Sold out", stock=0)], percent=10)
    factories.promotion(products=[factories.product("Withdrawn", on_sale=False)], percent=10)
    assert list(offers(guest_api)) == ["Open"]


def test_a_promotion_on_a_category_shows_once_with_the_households_product(grocery):
    factories.promotion(categories=[factories.category("Dairy")], percent=10)
    assert list(offers(factories.api_client(grocery.cat_owner))) == ["Skimmed milk"]


def test_the_list_ranks_offers_on_every_page_before_the_cart_has_anything(client, promoted):
    assertContains(
        client.post("/list/", {"q": "2 cat litter\nbananas"}), "On your list: cat litter"
    )
    assertContains(client.get("/cart/"), "On your list: cat litter")
    first = client.get("/api/v1/offers/").json()["results"][0]
    assert first["product"]["name"] == "Cat litter"


def test_a_deeper_saving_comes_first_whatever_its_kind(guest_api):
    for name, kind, terms in [
        ("10%", "percent_off", {"percent": 10}),
        ("50%", "n_for_m", {"buy": 2, "pay": 1}),
        ("20%", "amount_off", {"amount": 40}),
        ("40%", "fixed_price", {"amount": 120}),
        ("30%", "n_for_price", {"buy": 2, "amount": 280}),
        ("Nothing", "n_for_price", {"buy": 2, "amount": 500}),
    ]:
        factories.promotion(kind, [factories.product(name, 200)], **terms)
    assert list(offers(guest_api)) == ["50%", "40%", "30%", "20%", "10%"]


def test_a_cut_that_another_beats_moves_to_a_product_where_it_counts(guest_api):
    milk, tea = factories.product("Milk"), factories.product("Tea")
    factories.promotion(products=[milk], percent=30)
    factories.promotion(products=[milk, tea], percent=10)
    factories.promotion(products=[milk], percent=30)
    answer = guest_api.get("/api/v1/offers/").json()
    shown = [(each["product"]["name"], each["terms"]) for each in answer["results"]]
    assert (shown, answer["count"]) == ([("Milk", "30% off"), ("Tea", "10% off")], 2)


def test_an_offer_starts_and_ends_by_the_clock(db):
    tomorrow = timezone.localdate() + timedelta(days=1)
    factories.promotion(
        products=[factories.product()], percent=10, first_day=tomorrow, last_day=tomorrow
    )
    starts = datetime.combine(tomorrow, time(), UTC)
    moments = [starts + timedelta(seconds=each) for each in (-1, 0, 86_399, 86_400)]
    assert [len(Board(Visit(None, now)).beside_cart()) for now in moments] == [0, 1, 1, 0]


@pytest.mark.parametrize("shown", [offers, five])
@pytest.mark.parametrize("gone", [1, 2, 7])
def test_a_promotion_falls_back_to_a_product_that_can_be_had(api, household, shown, gone):
    for number in range(12):
        factories.promotion(products=[factories.product(f"Other {number}")], percent=5)
    teas = [factories.product(f"Tea {number}") for number in range(9)]
    factories.promotion(products=teas, percent=50)
    assert next(iter(shown(api))) == "Tea 0"

    household.allergens, household.unwanted = ["peanuts"], [teas[gone].pk]
    household.save()
    for tea in teas[:gone]:
        factories.edit(tea, **({"stock": 0} if tea.pk % 2 else {"may_contain": ["peanuts"]}))
    assert next(iter(shown(api))) == f"Tea {gone + 1}"
    assert len(five(api)) == 5

    factories.edit(teas[0], stock=3, may_contain=[])
    assert next(iter(shown(api))) == "Tea 0"


@pytest.mark.parametrize("gone", [1, 10, 27, 30])
def test_sold_out_offers_cost_no_further_query(guest_api, django_assert_num_queries, gone):
    products = [factories.product(f"Tea {number}") for number in range(30)]
    for product in products:
        factories.promotion(products=[product], percent=5)
    five(guest_api)
    for product in products[:gone]:
        factories.edit(product, stock=0)
    with django_assert_num_queries(3):  # the shop, the rate limit, the products
        assert list(five(guest_api)) == [product.name for product in products[gone : gone + 5]]


def test_one_broad_promotion_does_not_crowd_out_the_spares(guest_api):
    factories.promotion(products=[factories.product(f"Tea {n}") for n in range(20)], percent=50)
    for number in range(16):
        product = factories.product(f"Other {number}", stock=0 if number < 12 else 5)
        factories.promotion(products=[product], percent=5)
    assert list(five(guest_api)) == ["Tea 0", *(f"Other {number}" for number in range(12, 16))]


@pytest.mark.parametrize("shown", [offers, five])
def test_age_restricted_goods_are_advertised_only_to_those_who_opt_in(api, household, shown):
    beer, wine, cigars = (
        factories.product(name, aisle=f"{department} > {name}", min_age=18)
        for department, name in [("Drinks", "Beer"), ("Drinks", "Wine"), ("Kiosk", "Cigars")]
    )
    for product in (wine, cigars):
        factories.promotion(products=[product], percent=10)
    factories.cart(household, {beer: 1})
    assert not shown(api)
    set_diet(household, sensitive_opt_ins=["alcohol"])
    assert list(shown(api)) == ["Wine"]


def test_an_age_limit_counts_from_the_moment_it_is_set(guest_api):
    factories.promotion(products=[knife := factories.product("Knife")], percent=10)
    assert five(guest_api)
    factories.edit(knife, min_age=18)
    assert not five(guest_api)
    assert not offers(guest_api)


def test_the_offers_page_shows_progress_toward_basket_and_delivery_offers(shopper, api, household):
    milk, tea = factories.product("Milk", 1000), factories.product("Tea", 300)
    factories.promotion("free_delivery", min_spend=5000)
    factories.promotion("basket_percent_off", percent=5, min_spend=1000)
    factories.promotion("basket_amount_off", [tea], amount=100, min_spend=2000)
    factories.promotion("basket_percent_off", percent=77, code="SECRET")
    factories.cart(household, {milk: 1, tea: 1})
    page = shopper.get("/offers/")
    for text in ("Your cart qualifies", "Spend $17.00 more", "Spend $37.00 more"):
        assertContains(page, text)
    assertNotContains(page, "77%")
    answer = api.get("/api/v1/offers/basket/").json()["results"]
    assert [(each["terms"], each["missing"], each["applied"]) for each in answer] == [
        ("5% off when you spend $10.00", "0.00", True),
        ("$1.00 off when you spend $20.00, on selected products", "17.00", False),
        ("Free delivery when you spend $50.00", "37.00", False),
    ]
