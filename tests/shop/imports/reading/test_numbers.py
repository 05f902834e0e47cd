import pytest
from babel.numbers import format_currency
from hypothesis import given
from hypothesis import strategies as st

from shop.core.money import MAX_AMOUNT, Currency
from shop.imports.reading.numbers import Numbers, number_cell


def money(cell, *others, code="EUR", mark=None):
    return Numbers.settled_by([cell, *others], Currency(code), mark).money(cell)


@pytest.mark.parametrize("cell", ["2,4", "2.40", "€2.40", "2,40 €", "eur 2.4", "+2.4", "2.4000"])
def test_an_amount_can_be_spelled_in_many_ways(cell):
    assert money(cell) == 240


@pytest.mark.parametrize(
    ("cell", "code"),
    [("50p", "GBP"), ("50c", "CAD"), ("2€50", "EUR"), ("$2", "EUR"), ("CA$2", "USD")]
    + [(cell, "EUR") for cell in ("-2", "(2)", "2 40", "1e3", "1.2.3", "€", "0.001", "9" * 12)],
)
def test_an_unclear_amount_is_refused(cell, code):
    with pytest.raises(ValueError, match=r"\bnot\b|negative|decimals"):
        money(cell, code=code)


def test_other_numbers_or_the_option_settle_a_mark_before_three_digits():
    assert money("1,200", "2.50") == money("1,200", mark=".") == 120_000
    assert money("1,200", "2,50 €") == money("1,200", mark=",") == 120
    for others in ([], ["2.50", "2,50"]):
        with pytest.raises(ValueError, match="--decimal-mark"):
            money("1,200", *others)


@given(st.integers(0, MAX_AMOUNT), st.sampled_from(["en_US", "de_DE", "fr_FR", "de_CH"]))
def test_an_amount_reads_back_from_each_locale(minor, locale):
    assert money(format_currency(Currency("EUR").major(minor), "EUR", locale=locale)) == minor


@given(st.integers(0, 10**7), st.sampled_from(["USD", "JPY", "KWD"]))
def test_an_exported_amount_needs_no_option(minor, code):
    assert money(number_cell(Currency(code).major(minor)), code=code) == minor


def test_scientific_notation_is_refused_as_it_may_be_rounded():
    with pytest.raises(ValueError, match="write the number in full"):
        money("1.23E+03")
