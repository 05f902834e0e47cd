from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from shop.pricing.quote import quote
from shop.pricing.supply import Agreed, charge_substitute, charge_supplied, credit
from shop.pricing.terms import Kind, Line, Offer

OFFERS = [
    Offer(1, Kind.PERCENT_OFF, percent=Decimal(15)),
    Offer(2, Kind.N_FOR_M, buy=3, pay=2),
    Offer(3, Kind.BASKET_AMOUNT_OFF, amount=333),
    Offer(4, Kind.BASKET_PERCENT_OFF, percent=Decimal(100), code="FREE"),
]


def lines_priced_per(per):
    return st.builds(
        Line,
        product_id=st.just(1),
        price=st.integers(0, 3000),
        quantity=st.integers(1, 9 if per == 1 else 2500),
        per=st.just(per),
        tax_rate=st.sampled_from([Decimal(0), Decimal("8.25"), Decimal(19)]),
        offers=st.sets(st.sampled_from(OFFERS), max_size=2).map(tuple),
    )


PER = st.sampled_from([1, 454, 1000])


@st.composite
def orders(draw):
    """One product's lines as quoted, and how much of it is supplied."""
    lines = draw(st.lists(lines_priced_per(draw(PER)), min_size=1, max_size=3))
    quoted = quote(lines, tax_included=draw(st.booleans()))
    agreed = [Agreed(priced.line, priced.discount) for priced in quoted.lines]
    return quoted, agreed, draw(st.integers(0, sum(line.quantity for line in lines)))


def total(agreed, quantity, quoted):
    charges = charge_supplied(agreed, quantity, tax_included=quoted.tax_included)
    assert sum(charge.quantity for charge in charges) == quantity
    return sum(charge.total for charge in charges)


@given(orders())
def test_an_order_that_is_supplied_in_full_costs_what_was_quoted(order):
    quoted, agreed, _ = order
    ordered = sum(each.line.quantity for each in agreed)
    charges = charge_supplied(agreed, ordered, tax_included=quoted.tax_included)
    assert [(c.subtotal, c.discount, c.tax, c.total) for c in charges] == [
        (line.subtotal, line.discount, line.tax, line.total) for line in quoted.lines
    ]


@given(orders())
def test_less_never_costs_more(order):
    quoted, agreed, supplied = order
    assert total(agreed, 0, quoted) == 0
    assert total(agreed, supplied, quoted) <= min(quoted.total, total(agreed, supplied + 1, quoted))


@given(orders(), PER.flatmap(lines_priced_per))
def test_a_substitute_never_takes_the_order_above_its_quote(order, other):
    quoted, agreed, supplied = order
    charge = charge_substitute(other, agreed, supplied, tax_included=quoted.tax_included)
    assert 0 <= charge.discount <= charge.subtotal == other.subtotal
    assert total(agreed, supplied, quoted) + charge.total <= quoted.total


@given(orders(), st.lists(st.integers(1, 900), max_size=6))
def test_refunds_in_any_steps_add_up_to_the_charge_and_its_tax(order, steps):
    quoted, agreed, supplied = order
    for charge in charge_supplied(agreed, supplied, tax_included=quoted.tax_included):
        credits, refunded = [], 0
        for step in [*steps, charge.quantity]:
            units = min(step, charge.quantity - refunded)
            credits.append(credit(charge, units, refunded))
            refunded += units
        assert all(0 <= each.tax <= each.total for each in credits)
        assert sum(each.total for each in credits) == charge.total
        assert sum(each.tax for each in credits) == charge.tax


def test_a_shortage_falls_on_the_dearest_units():
    lines = [Agreed(Line(1, 130, 1), 0), Agreed(Line(1, 100, 2), 40)]
    assert [each.total for each in charge_supplied(lines, 2, tax_included=True)] == [0, 160]
