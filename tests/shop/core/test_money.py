from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shop.core.money import MAX_AMOUNT, Currency


@given(st.sampled_from(["JPY", "USD", "KWD"]), st.integers(0, MAX_AMOUNT))
def test_an_amount_survives_being_written_and_read(code, minor):
    currency = Currency(code)
    assert currency.minor(Decimal(str(currency.major(minor)))) == minor


@pytest.mark.parametrize("text", ["-0.01", "1.005", "10000000.01", "1e999999", "NaN", "Infinity"])
def test_an_amount_that_cannot_be_held_exactly_is_refused(text):
    with pytest.raises(ValueError, match=r"not between|decimals of USD"):
        Currency("USD").minor(Decimal(text))


@pytest.mark.parametrize(
    ("code", "text"), [("USD", "$12.34"), ("JPY", "¥1,234"), ("KWD", "KWD1.234")]
)
def test_money_is_written_with_its_currencys_decimals(code, text):
    assert Currency(code).format(1234, "en_US") == text
