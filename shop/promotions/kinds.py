"""What each kind of promotion is called, and what it needs."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from shop.pricing.terms import PRODUCT_KINDS, Kind

KIND_LABELS = {
    Kind.PERCENT_OFF.value: _("Percent off products"),
    Kind.AMOUNT_OFF.value: _("Amount off each unit"),
    Kind.FIXED_PRICE.value: _("Fixed price"),
    Kind.N_FOR_M.value: _("Buy some, pay for fewer (3 for 2)"),
    Kind.N_FOR_PRICE.value: _("Several for one price (2 for 5.00)"),
    Kind.BASKET_PERCENT_OFF.value: _("Percent off the basket"),
    Kind.BASKET_AMOUNT_OFF.value: _("Amount off the basket"),
    Kind.FREE_DELIVERY.value: _("Free delivery"),
}
# The terms that each kind needs. The others stay empty.
TERMS: dict[str, tuple[str, ...]] = {
    Kind.PERCENT_OFF: ("percent",),
    Kind.AMOUNT_OFF: ("amount",),
    Kind.FIXED_PRICE: ("amount",),
    Kind.N_FOR_M: ("buy", "pay"),
    Kind.N_FOR_PRICE: ("buy", "amount"),
    Kind.BASKET_PERCENT_OFF: ("percent",),
    Kind.BASKET_AMOUNT_OFF: ("amount",),
    Kind.FREE_DELIVERY: (),
}
ALL_TERMS = ("percent", "amount", "buy", "pay")


def require_scope(kind: str, *scope: Collection[object] | None) -> None:
    """A forgotten product list must not put the whole shop on sale."""
    if kind in PRODUCT_KINDS and not any(scope):
        raise ValidationError(
            _("Name products, a category or a brand. For the whole shop, use a basket promotion.")
        )
