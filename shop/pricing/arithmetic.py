from collections.abc import Sequence
from decimal import Decimal


def divide(numerator: int, denominator: int) -> int:
    """Rounded half up."""
    return (2 * numerator + denominator) // (2 * denominator)


def percent_of(amount: int, percent: Decimal) -> int:
    numerator, denominator = percent.as_integer_ratio()
    return divide(amount * numerator, 100 * denominator)


def tax_on(amount: int, rate: Decimal, *, included: bool) -> int:
    """The tax that is inside the amount, or that comes on top of it."""
    numerator, denominator = rate.as_integer_ratio()
    return divide(amount * numerator, 100 * denominator + (numerator if included else 0))


def split(amount: int, weights: Sequence[int]) -> list[int]:
    """Shares in proportion to the weights that add up exactly.

    The odd units go to the largest remainders, and among equals to the earliest.
    """
    total = sum(weights)
    shares = [amount * weight // total for weight in weights]
    by_remainder = sorted(range(len(weights)), key=lambda i: -(amount * weights[i] % total))
    for index in by_remainder[: amount - sum(shares)]:
        shares[index] += 1
    return shares
