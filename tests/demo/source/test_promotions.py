import pytest

from demo.source.promotions import product_terms


@pytest.mark.parametrize(
    ("shelf", "paid", "terms"),
    [
        (3.00, 2.00, {"kind": "n_for_m", "buy": 3, "pay": 2}),
        (2.99, 2.50, {"kind": "n_for_price", "buy": 2, "value": "5.00"}),
        (6.99, 5.99, {"kind": "amount_off", "value": "1.00"}),
        (2.19, 1.79, {"kind": "fixed_price", "value": "1.79"}),
        (2.69, 1.88, {"kind": "percent_off", "value": "30"}),
    ],
)
def test_a_discount_is_restated_in_its_simplest_terms(shelf, paid, terms):
    assert product_terms(shelf, 1 - paid / shelf, by_piece=True)[1] == terms


def test_weighed_goods_only_get_a_percentage():
    assert product_terms(2.00, 0.5, by_piece=False)[0] == "50% off"
