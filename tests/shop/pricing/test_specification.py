"""The worked examples of docs/reference/pricing.md, read from the page."""

import re
from decimal import Decimal
from pathlib import Path

import pytest

from shop.pricing.quote import quote
from shop.pricing.terms import Kind, Line, Offer

PAGE = (Path(__file__).parents[3] / "docs/reference/pricing.md").read_text()
EXAMPLES = re.findall(r"^\| (\d+ (?:g )?x .*?) \| (.*?) \| (.*?) \|", PAGE, re.MULTILINE)
AMOUNT = r"(?P<amount>\d+\.\d\d)"
DEALS = {
    Kind.PERCENT_OFF: r"(?P<percent>\d+)% off",
    Kind.AMOUNT_OFF: rf"{AMOUNT} off each",
    Kind.FIXED_PRICE: rf"now {AMOUNT}",
    Kind.N_FOR_M: r"(?P<buy>\d) for (?P<pay>\d)",
    Kind.N_FOR_PRICE: rf"(?P<buy>\d) for {AMOUNT}",
    Kind.BASKET_PERCENT_OFF: r"basket (?P<percent>\d+)% off",
    Kind.BASKET_AMOUNT_OFF: rf"basket {AMOUNT} off",
}
CONDITIONS = r"(?: on (?P<on>[A-Z]))?(?: from (?P<min_spend>\S+))?(?: with (?P<code>code))?"


def cents(text):
    return int(Decimal(text) * 100)


READERS = {"percent": Decimal, "amount": cents, "min_spend": cents, "buy": int, "pay": int}


def read_offer(pk, text):
    """The offer, and the letter of the only line that it covers, if any."""
    [(kind, match)] = [
        (kind, match)
        for kind, deal in DEALS.items()
        if (match := re.fullmatch(deal + CONDITIONS, text))
    ]
    terms = {name: READERS.get(name, str)(text) for name, text in match.groupdict().items() if text}
    letter = terms.pop("on", None)
    return Offer(pk, kind, **terms), letter


def read_line(index, text, offers):
    quantity, grams, price = re.fullmatch(r"(\d+) (g )?x (\S+)", text).groups()
    covering = tuple(offer for offer, letter in offers if letter in (None, "ABCD"[index]))
    return Line(index, cents(price), int(quantity), 1000 if grams else 1, offers=covering)


def test_every_row_of_the_example_tables_is_read():
    tables = re.findall(r"^\| Cart \|.*\n.*\n((?:\|.*\n)+)", PAGE, re.MULTILINE)
    assert len(EXAMPLES) == sum(table.count("\n") for table in tables) > 0


@pytest.mark.parametrize(("cart", "deals", "paid"), EXAMPLES)
def test_each_line_pays_what_the_page_says(cart, deals, paid):
    offers = [read_offer(pk, text) for pk, text in enumerate(deals.split("; "))]
    lines = [read_line(index, text, offers) for index, text in enumerate(cart.split("; "))]
    assert [line.total for line in quote(lines).lines] == list(map(cents, paid.split("; ")))
