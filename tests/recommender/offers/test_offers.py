from datetime import timedelta

import pytest
from django.utils import timezone

from tests import factories

pytestmark = pytest.mark.django_db


@pytest.fixture
def promoted(grocery):
    names = ["Pasta sauce", "Cat litter", "Plain yogurt"]
    return {name: factories.promotion(products=[grocery[name]], percent=10) for name in names}


def offers(api):
    results = api.get("/api/v1/offers/").json()["results"]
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
