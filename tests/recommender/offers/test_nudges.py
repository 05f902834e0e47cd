from decimal import Decimal

import pytest
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from tests import factories

pytestmark = pytest.mark.django_db

THREE_FOR_TWO = {"kind": "n_for_m", "buy": 3, "pay": 2}
TWO_FOR_THREE = {"kind": "n_for_price", "buy": 2, "amount": 300}


def nudges(api):
    shown = api.get("/api/v1/offers/beside-cart/").json()
    return {
        each["product"]["sku"]: each["one_more_saves"] for each in shown if each["one_more_saves"]
    }


def discount(api):
    return Decimal(api.get("/api/v1/cart/").json()["discount"])


@pytest.mark.parametrize(
    ("cart", "promotions", "saves"),
    [
        ([(210, 2)], [THREE_FOR_TWO], "2.10"),
        ([(210, 5)], [THREE_FOR_TWO], "2.10"),
        ([(100, 1), (300, 1)], [THREE_FOR_TWO], "1.00"),
        ([(199, 1)], [TWO_FOR_THREE], "0.98"),
        # The two lose the 0.42 that the cut gave them.
        ([(210, 2)], [THREE_FOR_TWO, {"percent": 10}], "1.68"),
        ([(200, 2)], [THREE_FOR_TWO, TWO_FOR_THREE], "1.00"),
        ([(200, 2)], [THREE_FOR_TWO, {"kind": "basket_percent_off", "percent": 10}], "2.00"),
        ([(210, 1)], [THREE_FOR_TWO], None),
        ([(210, 3)], [THREE_FOR_TWO], None),
        ([(140, 1)], [TWO_FOR_THREE], None),
        ([(210, 2)], [THREE_FOR_TWO, {"percent": 40}], None),
        ([(210, 2)], [THREE_FOR_TWO | {"min_spend": 5000}], None),
        ([(210, 2)], [THREE_FOR_TWO | {"code": "SECRET"}], None),
    ],
)
def test_one_more_saves_exactly_what_the_till_then_takes_off(
    api, household, cart, promotions, saves
):
    quantities = {factories.product(price=price): quantity for price, quantity in cart}
    for terms in promotions:
        factories.promotion(products=quantities, **terms)
    factories.cart(household, quantities)
    latest, before = list(quantities)[-1], discount(api)

    assert nudges(api) == ({latest.sku: saves} if saves else {})
    if saves:
        factories.cart(household, {latest: quantities[latest] + 1})
        assert discount(api) - before == Decimal(saves)


def test_it_names_a_product_of_which_there_is_one_more(api, household):
    plenty, last = factories.product(), factories.product(stock=1)
    factories.promotion(products=[plenty, last], **THREE_FOR_TWO)
    factories.cart(household, {plenty: 1, last: 1})
    assert list(nudges(api)) == [plenty.sku]


def test_they_take_two_of_the_five_places_at_most_and_can_be_dismissed(api, household):
    products = [factories.product() for _ in range(9)]
    promotions = [factories.promotion(products=[each], **THREE_FOR_TWO) for each in products]
    factories.cart(household, dict.fromkeys(products[:3], 2))
    assert list(nudges(api)) == [products[2].sku, products[1].sku]
    assert len(api.get("/api/v1/offers/beside-cart/").json()) == 5

    api.put(f"/api/v1/offers/dismissed/{promotions[2].pk}/")
    assert list(nudges(api)) == [products[1].sku, products[0].sku]


def test_it_comes_and_goes_as_the_cart_changes(shopper):
    factories.promotion(products=[soup := factories.product("Soup", 210)], **THREE_FOR_TWO)
    answers = [
        shopper.post(
            reverse("cart_change"), {"change": f"more:{soup.pk}"}, headers={"HX-Request": "true"}
        )
        for _ in range(3)
    ]
    assertNotContains(answers[0], "Add 1 more")
    assertContains(answers[1], "Add 1 more, save $2.10")
    assertNotContains(answers[2], "Add 1 more")
