import pytest
from pytest_django.asserts import assertContains

from recommender.desk import reach
from recommender.knowledge import current_knowledge
from recommender.offers import market
from recommender.offers.board import Board
from shop.promotions.models import Change, Promotion
from tests import factories
from tests.factories import product, promotion
from tests.recommender.desk.pages import API, LIST, day


@pytest.fixture
def preview(desk_api):
    def ask(kind="percent_off", products=(), **fields):
        body = {"kind": kind, "products": [each.sku for each in products], **fields}
        response = desk_api.post(f"{API}preview/?reach=false", body)
        assert response.status_code == 200, response.json()
        return response.json()["preview"]

    return ask


def test_the_tile_and_basket_are_what_the_shop_serves_once_it_is_saved(
    preview, desk_api, guest_api
):
    milk, tea = product(price=200, aisle="Food > Dairy"), product("Tea", 300, aisle="Food > Tea")
    promotion("basket_percent_off", percent=5)
    draft = {"buy": 3, "pay": 2, "categories": [milk.category.parent_id]}
    shown = preview("n_for_m", **draft)
    assert (Promotion.objects.count(), Change.objects.count()) == (1, 1)
    assert (shown["name"], shown["products"]) == ("Food: 3 for 2", 2)

    desk_api.post(API, {"kind": "n_for_m", **draft})
    served = guest_api.get(f"/api/v1/products/{shown['tile']['sku']}/").json()
    assert [offer["text"] for offer in shown["tile"]["offers"]] == ["3 for 2"]
    assert (served["price"], served["offers"][0]["text"]) == (shown["tile"]["price"], "3 for 2")
    lines = [{key: line[key] for key in ("sku", "quantity")} for line in shown["basket"]["lines"]]
    assert {line["sku"] for line in lines} == {milk.sku, tea.sku}
    quote = guest_api.post("/api/v1/quote/", {"lines": lines}).json()
    assert quote["total"] == shown["basket"]["total"]
    assert shown["basket"]["by_this_promotion"] == "2.00"


@pytest.mark.parametrize(
    ("kind", "terms", "saved"),
    [("basket_amount_off", {"amount": "5"}, "5.00"), ("free_delivery", {"code": "free"}, "3.00")],
)
def test_the_basket_grows_to_the_minimum_spend_after_other_offers(preview, kind, terms, saved):
    factories.shop(delivery_fee=300)
    promotion(products=[product()], percent=30)
    shown = preview(kind, min_spend="50", **terms)
    assert (shown["tile"], shown["basket"]["by_this_promotion"]) == (None, saved)
    assert shown["warnings"] == []


def test_a_later_promotion_is_priced_with_the_offers_of_its_first_day(preview):
    milk = product()
    promotion(products=[milk], percent=40, last_day=day(2))
    shown = preview(products=[milk], percent=10, first_day=day(3))
    assert (shown["day"], shown["tile"]["price"]) == (str(day(3)), "0.90")
    assert shown["overlaps"] == []


def test_overlaps_name_the_shared_products_and_days_and_the_winner(preview):
    cheap, dear, other = product(price=100), product(price=1000), product()
    both = [cheap, dear]
    promotion(products=both, percent=10, name="Weaker", first_day=day(2), last_day=day(20))
    promotion(products=[cheap], percent=20, name="Equal and older")
    promotion("amount_off", both, amount=50, name="Flat")
    promotion("basket_percent_off", percent=5, name="Basket")
    promotion(products=[other], percent=50)
    promotion(products=both, percent=50, first_day=day(10))
    promotion(products=both, percent=50, paused=True)
    promotion("free_delivery")

    found = preview(products=both, percent=20, last_day=day(9))["overlaps"]
    assert {each["name"]: (each["products"], each["outcome"]) for each in found} == {
        "Weaker": (2, "wins"),
        "Equal and older": (1, "loses"),
        "Flat": (2, "split"),
        "Basket": (2, "both"),
    }
    assert (found[0]["first_day"], found[0]["last_day"]) == (str(day(2)), str(day(9)))


def test_basket_discounts_compete_unless_one_has_a_code(preview):
    product()
    promotion("basket_percent_off", percent=5)
    outcomes = [
        preview("basket_percent_off", **terms)["overlaps"][0]["outcome"]
        for terms in ({"percent": 10}, {"percent": 2}, {"percent": 2, "code": "MORE"})
    ]
    assert outcomes == ["wins", "loses", "both"]


def test_an_edit_is_previewed_in_place_of_what_is_saved(desk_api):
    sale = promotion(products=[product()], percent=40)
    shown = desk_api.post(f"{API}{sale.pk}/preview/", {"percent": 10}).json()["preview"]
    assert (shown["tile"]["price"], shown["overlaps"], shown["warnings"]) == ("0.90", [], [])
    assert Promotion.objects.get().percent == 40


def test_the_mistakes_that_grocers_make_are_warned_of(preview):
    milk, gone = product(price=199), product(on_sale=False)
    loose, reduced = product(sold_by="weight"), product()
    promotion("free_delivery", code="TAKEN")
    promotion(products=[reduced], percent=30)

    def warned(*args, **fields):
        return [warning["code"] for warning in preview(*args, **fields)["warnings"]]

    assert warned(products=[milk], percent=50) == []
    assert warned("n_for_m", [milk], buy=2, pay=1) == []
    assert warned(products=[milk], percent=51) == ["deep_discount"]
    assert warned("fixed_price", [milk], amount="0.19") == ["deep_discount"]
    assert warned("basket_amount_off", amount="10") == ["deep_discount"]
    assert warned(products=[gone], percent=10) == ["nothing_on_sale"]
    assert warned("fixed_price", [milk], amount="1.99") == ["saves_nothing"]
    assert warned("n_for_m", [milk, loose], buy=3, pay=2) == ["saves_nothing"]
    assert warned("free_delivery") == ["saves_nothing"]
    assert warned(products=[reduced], percent=10) == ["beaten"]
    assert warned(products=[milk], percent=10, last_day=day(-1)) == ["already_over"]
    assert warned(products=[milk], percent=10, code="taken") == ["code_in_use"]


def test_reach_counts_the_households_that_then_do_see_it(grocery, desk, desk_api, monkeypatch):
    for name in ("Whole milk", "Spaghetti", "Pasta sauce", "Bananas", "Plain yogurt"):
        promotion(products=[grocery[name]], percent=40)
    promotion(products=[grocery["Cat food"]], percent=40)
    draft = {"kind": "percent_off", "percent": 5, "products": [grocery["Cat litter"].sku]}
    shoppers = [factories.api_client(user) for user in (grocery.cook, grocery.cat_owner)]
    shoppers[0].get("/api/v1/offers/beside-cart/")
    served = market._latest(current_knowledge())[False]

    found = desk_api.post(f"{API}preview/", draft).json()["reach"]
    assert (found["households"], found["seeing"], found["is_estimate"]) == (2, 1, False)
    assert market._latest(current_knowledge())[False] is served
    monkeypatch.setattr(reach, "SAMPLE_SIZE", 1)
    assertContains(desk.post(f"{LIST}reach/", draft), "An estimate from a sample of 1")
    assertContains(desk.post(f"{LIST}reach/", draft | {"code": "X"}), "never advertised")

    saved = desk_api.post(API, draft).json()["id"]
    fives = [shopper.get("/api/v1/offers/beside-cart/").json() for shopper in shoppers]
    assert [saved in [each["promotion"] for each in five] for five in fives] == [False, True]


def test_reach_reads_its_market_once_however_others_preview_meanwhile(
    grocery, desk_api, monkeypatch
):
    reads, read_market, would_show = [], market._read_market, Board.would_show
    monkeypatch.setattr(market, "_read_market", lambda *args: reads.append(1) or read_market(*args))
    others_preview = market._latest.cache_clear
    monkeypatch.setattr(Board, "would_show", lambda *args: others_preview() or would_show(*args))
    draft = {"kind": "percent_off", "percent": 10, "products": [grocery["Cat food"].sku]}
    assert desk_api.post(f"{API}preview/", draft).json()["reach"]["sampled"] > 1
    assert len(reads) == 1


def test_an_estimate_has_wilsons_interval():
    sampled = reach.Reach(households=10_000, sampled=100, seeing=20)
    assert (sampled.estimate, sampled.interval) == (2000, (1334, 2888))


def test_the_picker_finds_categories_brands_and_products_at_once(desk_api, desk):
    product("Plain yogurt", aisle="Dairy > Yogurt", maker="Yogurt Farm", sku="Y1")
    product("Cheddar", aisle="Dairy > Cheese", sku="C1")
    product("Easter egg", sku="E1", on_sale=False)

    def found(query):
        answer = desk_api.get(f"{API}picker/", {"q": query}).json()
        groupings = [(g["name"], g["products"]) for g in answer["categories"] + answer["brands"]]
        return groupings, [each["sku"] for each in answer["products"]]

    assert (
        found("yogurt") == found("yogrt") == ([("Dairy > Yogurt", 1), ("Yogurt Farm", 1)], ["Y1"])
    )
    assert found("dai")[0][0] == ("Dairy", 2)
    assert found("E1") == ([], ["E1"])
    for odd in ("\0x", "a " * 500, "%", ""):
        assert desk.get(f"{LIST}picker/", {"q": odd}).status_code == 200
