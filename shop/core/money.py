"""Money is an integer number of minor units everywhere but in text."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache

from babel.numbers import format_currency, get_currency_precision
from django.utils.translation import gettext as _

# Far above any grocery price, and low enough that every sum fits its column.
MAX_AMOUNT = 10**9


@dataclass(frozen=True)
class Currency:
    code: str

    @cached_property
    def digits(self) -> int:
        return get_currency_precision(self.code)

    def major(self, minor: int) -> Decimal:
        return Decimal(minor).scaleb(-self.digits)

    def minor(self, major: Decimal) -> int:
        """Raises ValueError for an amount that this currency cannot hold exactly."""
        if not (major.is_finite() and 0 <= major <= self.major(MAX_AMOUNT)):
            raise ValueError(
                _("%(amount)s is not between 0 and %(most)s")
                % {"amount": major, "most": self.major(MAX_AMOUNT)}
            )
        minor = major.scaleb(self.digits)
        if minor != minor.to_integral_value():
            raise ValueError(
                _("%(amount)s has more than the %(digits)s decimals of %(currency)s")
                % {"amount": major, "digits": self.digits, "currency": self.code}
            )
        return int(minor)

    def format(self, minor: int, locale: str) -> str:
        return _formatted(self.code, minor, locale)


@lru_cache(maxsize=8192)
def _formatted(code: str, minor: int, locale: str) -> str:
    return format_currency(Currency(code).major(minor), code, locale=locale)
