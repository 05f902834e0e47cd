"""Prices as `POST /api/v1/quote/` gives them."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from shop.promotions.models import Promotion
from tests import factories
from tests.factories import brand, category, product, promotion


@pytest.fixture
def ask(guest_api):
    def ask(quantities, *codes):
        lines = [{"sku": each.sku, "quantity": count} for each, count in quantities.items()]
        response = guest_api.post("/api/v1/quote/", {"lines": lines, "codes": codes})
        assert response.status_code == 200, response.data
        return response.json()

    return ask


def discounts(answer):
    return [line["discount"] for line in answer["lines"]]


@pytest.mark.parametrize(
    ("price", "quantity", "kind", "terms", "discount", "total"),
    [
        (1449, 5, "percent_off", {"percent": 10}, "7.25", "65.20"),
        (250, 3, "amount_off", {"amount": 100}, "3.00", "4.50"),
        (50, 3, "amount_off", {"amount": 100}, "1.50", "0.00"),
        (250, 2, "fixed_price", {"amount": 199}, "1.02", "3.98"),
        (150, 2, "fixed_price", {"amount": 199}, "0.00", "3.00"),
        (100, 7, "n_for_m", {"buy": 3, "pay": 2}, "2.00", "5.00"),
        (300, 5, "n_for_price", {"buy": 2, "amount": 500}, "2.00", "13.00"),
        (200, 2, "n_for_price", {"buy": 2, "amount": 500}, "0.00", "4.00"),
        (333, 3, "basket_percent_off", {"percent": 50}, "5.00", "4.99"),
        (100, 3, "basket_amount_off", {"amount": 500}, "3.00", "0.00"),
        (100, 3, "free_delivery", {}, "0.00", "3.00"),
    ],
)
def test_each_kind_takes_off_what_it_says(ask, price, quantity, kind, terms, discount, total):
    goods = product(price=price)
    promotion(kind, [goods], **terms)
    answer = ask({goods: quantity})
    assert (answer["discount"], answer["total"]) == (discount, total)


def test_added_tax_is_charged_on_the_discounted_line(ask):
    factories.shop(prices_include_tax=False, tax_rate="8.25")
    goods = product(price=5186)
    promotion("percent_off", [goods], percent=40)
    answer = ask({goods: 1})
    assert (answer["discount"], answer["tax"], answer["total"]) == ("20.74", "2.57", "33.69")


def test_included_tax_follows_each_products_rate_or_else_the_standard_one(ask):
    factories.shop(tax_rate=19)
    answer = ask({product(price=1070, tax_rate=rate): 1 for rate in (None, 7, 0)})
    assert [line["tax"] for line in answer["lines"]] == ["1.71", "0.70", "0.00"]
    assert answer["total"] == "32.10"


def test_a_basket_discount_is_split_over_the_lines_and_stored_on_the_order(ask, household):
    cart = {product(price=price): 1 for price in (500, 200, 100)}
    promotion("basket_amount_off", amount=600)
    assert discounts(ask(cart)) == ["3.75", "1.50", "0.75"]
    stored = factories.order(household, cart).lines.order_by("product")
    assert [line.subtotal - line.total for line in stored] == [375, 150, 75]


def test_a_full_code_on_top_of_an_offer_makes_exactly_nothing(ask):
    goods = product(price=39000)
    promotion("percent_off", [goods], percent=20)
    promotion("basket_percent_off", percent=100, code="FREE")
    assert ask({goods: 1}, "FREE")["total"] == "0.00"


def test_a_multibuy_mixes_products_in_whatever_order_they_come(ask):
    cart = {product(price=price): 1 for price in (50, 300, 100, 200)}
    promotion("n_for_m", cart, buy=3, pay=2)
    assert ask(cart)["total"] == ask(dict(reversed(cart.items())))["total"] == "5.50"


@pytest.mark.parametrize(
    ("categories", "brands", "named", "covered"),
    [
        ([], [], True, [0, 0, 0, 1]),
        (["Dairy"], [], False, [1, 1, 0, 0]),
        (["Dairy > Milk"], [], False, [1, 0, 0, 0]),
        ([], ["Acme"], False, [1, 0, 1, 0]),
        (["Dairy"], ["Acme"], False, [1, 0, 0, 0]),
        (["Dairy", "Dairy > Milk"], ["Acme"], True, [1, 0, 0, 1]),
    ],
)
def test_an_offer_covers_its_scope_once(ask, categories, brands, named, covered):
    goods = [
        product(aisle="Dairy > Milk > Whole", maker="Acme"),
        product(aisle="Dairy"),
        product(aisle="Bakery", maker="Acme"),
        product(),
    ]
    scope = {"categories": map(category, categories), "brands": map(brand, brands)}
    promotion("amount_off", goods[3:] if named else [], amount=10, **scope)
    assert discounts(ask(dict.fromkeys(goods, 1))) == [f"0.{each}0" for each in covered]


def test_a_code_is_needed_ignores_letter_case_and_counts_once(ask):
    cart = {product(price=1000): 1}
    promotion("basket_amount_off", amount=100, code=" Hello ")
    assert ask(cart)["total"] == "10.00"
    assert ask(cart, "hello", "HELLO")["total"] == "9.00"
    assert "do not know" in ask(cart, "other")["codes"][0]["problem"]


def test_codes_on_other_lines_stack_and_a_beaten_one_says_so(ask):
    tea, jam = product(price=1000), product(price=1000)
    for code, goods, percent in [("TEA", tea, 20), ("JAM", jam, 20), ("SMALL", jam, 5)]:
        promotion("basket_percent_off", [goods], percent=percent, code=code)
    answer = ask({tea: 1, jam: 1}, "tea", "jam", "small")
    assert answer["total"] == "16.00"
    assert [bool(note["problem"]) for note in answer["codes"]] == [False, False, True]


def test_a_basket_offers_minimum_counts_only_its_own_lines(ask):
    tea, jam = product(price=1000), product(price=5000)
    promotion("basket_amount_off", [tea], amount=100, min_spend=2000)
    assert ask({tea: 1, jam: 1})["discount"] == "0.00"
    assert discounts(ask({tea: 2, jam: 1})) == ["1.00", "0.00"]


def test_weighed_goods_get_price_cuts_but_join_no_group(ask):
    ham, beef = product(price=800, sold_by="weight"), product(price=599, sold_by="lb")
    promotion("n_for_m", [ham, beef], buy=3, pay=2)
    assert [line["total"] for line in ask({ham: 540, beef: 454})["lines"]] == ["4.32", "5.99"]
    promotion("amount_off", [ham, beef], amount=100)
    assert discounts(ask({ham: 540, beef: 908})) == ["0.54", "2.00"]


@pytest.mark.parametrize(("currency", "total"), [("JPY", "6520"), ("KWD", "6.520")])
def test_amounts_have_their_currencys_decimals(ask, currency, total):
    factories.shop(currency=currency)
    goods = product(price=1449)
    promotion("percent_off", [goods], percent=10)
    assert ask({goods: 5})["total"] == total


def test_sixty_lines_against_2000_promotions_take_as_many_queries_as_one(ask):
    others = Promotion.objects.bulk_create(Promotion(name="Sale", percent=5) for _ in range(1940))
    category("Food > 0").promotions.set(others)
    cart = {product(aisle=f"Food > {n}", maker=f"Maker {n}"): 2 for n in range(60)}
    for goods in cart:
        promotion("percent_off", [goods], percent=10, limit_total=5)
    ask(cart)
    counts = []
    for each in (dict([*cart.items()][:1]), cart):
        with CaptureQueriesContext(connection) as queries:
            ask(each)
        counts.append(len(queries))
    # The shop, the rate limit, the products, and the limits that are used up.
    assert counts == [4, 4]
