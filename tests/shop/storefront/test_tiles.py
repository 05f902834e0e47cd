from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from shop.promotions.till import Till
from shop.storefront.tiles import load_tiles
from tests import factories
from tests.factories import edit, product, promotion

pytestmark = pytest.mark.django_db


def tiles(*products):
    visit = SimpleNamespace(till=Till(timezone.now()))
    return list(load_tiles(visit, [each.pk for each in products]).values())


def shown(goods):
    [tile] = tiles(goods)
    return tile.price, tile.was, [badge.text for badge in tile.badges]


@pytest.mark.parametrize(
    ("kind", "terms", "expected"),
    [
        ("percent_off", {"percent": 25}, (150, 200, ["25% off"])),
        ("percent_off", {"percent": "12.5"}, (175, 200, ["12.5% off"])),
        ("percent_off", {"percent": 25, "code": "SECRET"}, (200, None, [])),
        ("amount_off", {"amount": 30}, (170, 200, ["$0.30 off"])),
        ("amount_off", {"amount": 500}, (0, 200, ["Save $2.00"])),
        ("fixed_price", {"amount": 99}, (99, 200, ["Now $0.99"])),
        ("fixed_price", {"amount": 250}, (200, None, [])),
        ("n_for_m", {"buy": 3, "pay": 2}, (200, None, ["3 for 2"])),
        ("n_for_price", {"buy": 2, "amount": 300}, (200, None, ["2 for $3.00"])),
        ("n_for_price", {"buy": 2, "amount": 500}, (200, None, [])),
        ("basket_percent_off", {"percent": 10}, (200, None, [])),
        (
            "percent_off",
            {"percent": 10, "min_spend": 2000},
            (200, None, ["10% off when you spend $20.00"]),
        ),
    ],
)
def test_a_tile_advertises_only_what_the_till_gives_anyone(kind, terms, expected):
    milk = product(price=200)
    promotion(kind, [milk], **terms)
    assert shown(milk) == expected


@pytest.mark.parametrize(
    ("prices", "kind", "terms", "expected"),
    [
        ((180, 200), "percent_off", {"percent": 25}, (150, 180, ["Save $0.30"])),
        ((129, 169), "fixed_price", {"amount": 129}, (129, None, ["Offer price"])),
        ((300, 200), "percent_off", {"percent": 25}, (150, 200, ["25% off"])),
        (
            (100, 200),
            "percent_off",
            {"percent": 50, "min_spend": 2000},
            (200, None, ["Now $1.00 when you spend $20.00"]),
        ),
    ],
)
def test_no_saving_is_claimed_from_a_price_that_was_just_raised(prices, kind, terms, expected):
    milk = edit(product(price=prices[0]), timezone.now() - timedelta(days=7), price=prices[1])
    promotion(kind, [milk], created_at=timezone.now(), **terms)
    assert shown(milk) == expected


def test_a_multibuy_that_the_price_cut_beats_is_not_shown():
    milk = product()
    promotion("n_for_m", [milk], buy=3, pay=2)
    promotion("percent_off", [milk], percent=40)
    assert shown(milk) == (60, 100, ["40% off"])


def test_the_unit_price_follows_the_offer_and_is_not_said_twice():
    rice, ham = product(price=200, size="500 g"), product(price=800, sold_by="weight")
    promotion("percent_off", [rice, ham], percent=50)
    promotion("n_for_m", [ham], buy=3, pay=1)
    assert [(t.per, t.unit_price_label) for t in tiles(rice, ham)] == [("", "$2.00/kg"), ("kg", "")]
    assert shown(ham) == (400, 800, ["50% off"])
    assert tiles(product(price=50))[0].unit_price_label == "each"
    factories.shop(units="us")
    assert tiles(ham)[0].unit_price_label == "$1.81/lb"


def test_tiles_keep_their_order_and_leave_out_what_is_off_sale():
    first, gone, last = product(), product(on_sale=False), product()
    assert [tile.product for tile in tiles(last, gone, first)] == [last, first]
