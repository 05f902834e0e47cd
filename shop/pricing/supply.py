"""What is charged for the goods that were supplied, and what is given back for those refunded.

Nothing is quoted again: each unit keeps its share of the discounts that its line was ordered with.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from shop.pricing.arithmetic import divide, tax_on
from shop.pricing.terms import Line


@dataclass(frozen=True, slots=True)
class Agreed:
    """An order's line, with all that was taken off it."""

    line: Line
    discount: int


@dataclass(frozen=True, slots=True)
class Charge:
    quantity: int
    subtotal: int
    discount: int
    tax: int
    total: int


@dataclass(frozen=True, slots=True)
class Credit:
    tax: int
    total: int


def charge_supplied(lines: Sequence[Agreed], quantity: int, *, tax_included: bool) -> list[Charge]:
    """A charge for each of one product's lines, which are filled cheapest first.

    Any weight beyond what was ordered goes to the cheapest too.
    """
    cheapest_first = sorted(range(len(lines)), key=lambda index: _unit_cost(lines[index]))
    filled, left = [0] * len(lines), quantity
    for index in cheapest_first:
        filled[index] = min(left, lines[index].line.quantity)
        left -= filled[index]
    filled[cheapest_first[0]] += left
    charges = []
    for agreed, units in zip(lines, filled, strict=True):
        subtotal = agreed.line.cost(units, agreed.line.price)
        net = _discounted(subtotal, [agreed])
        charges.append(_charge(units, subtotal, net, agreed.line.tax_rate, tax_included))
    return charges


def charge_substitute(
    substitute: Line, lines: Sequence[Agreed], supplied: int, *, tax_included: bool
) -> Charge:
    """Its price less the original's share of discounts, and never more than the missing units."""

    def total_of(quantity: int) -> int:
        charges = charge_supplied(lines, quantity, tax_included=tax_included)
        return sum(charge.total for charge in charges)

    def charge(net: int) -> Charge:
        return _charge(
            substitute.quantity, substitute.subtotal, net, substitute.tax_rate, tax_included
        )

    ordered = sum(agreed.line.quantity for agreed in lines)
    ceiling = max(0, total_of(ordered) - total_of(supplied))
    # The ceiling is on the total, and the substitute may bear another rate of tax.
    nets = range(_discounted(substitute.subtotal, lines) + 1)
    return charge(bisect_right(nets, ceiling, key=lambda net: charge(net).total) - 1)


def credit(charge: Charge, quantity: int, refunded: int = 0) -> Credit:
    """For so many units, after others were refunded. All of them add up to the charge exactly."""

    def up_to(units: int) -> Credit:
        total = _share(charge.total, units, charge.quantity)
        return Credit(_share(charge.tax, total, charge.total), total)

    before, after = up_to(refunded), up_to(refunded + quantity)
    return Credit(after.tax - before.tax, after.total - before.total)


def _unit_cost(agreed: Agreed) -> float:
    return (agreed.line.subtotal - agreed.discount) / agreed.line.quantity


def _discounted(amount: int, lines: Sequence[Agreed]) -> int:
    subtotal = sum(agreed.line.subtotal for agreed in lines)
    return _share(amount, subtotal - sum(agreed.discount for agreed in lines), subtotal)


def _share(amount: int, part: int, whole: int) -> int:
    return divide(amount * part, whole) if whole else 0


def _charge(quantity: int, subtotal: int, net: int, rate: Decimal, tax_included: bool) -> Charge:
    tax = tax_on(net, rate, included=tax_included)
    return Charge(quantity, subtotal, subtotal - net, tax, net if tax_included else net + tax)
