"""A signed note of the cart that a shopper was shown, which their checkout brings back."""

from dataclasses import dataclass

from django.core import signing
from django.utils.translation import gettext as _

from shop.cart.contents import Contents
from shop.cart.models import Cart
from shop.core.current import format_money
from shop.core.errors import Refusal

SALT = "cart-token"


@dataclass(frozen=True)
class SeenCart:
    key: str
    # Quantity and amount, by product id.
    lines: dict[int, tuple[int, int]]

    @classmethod
    def of(cls, cart: Cart, contents: Contents) -> "SeenCart":
        lines = {p.line.product_id: (p.line.quantity, p.spend) for p in contents.quote.lines}
        return cls(checkout_key(cart), lines)

    @classmethod
    def from_token(cls, token: str) -> "SeenCart":
        try:
            key, lines = signing.Signer(salt=SALT).unsign_object(token)
        except signing.BadSignature:
            raise cart_changed() from None
        return cls(key, {pk: (quantity, amount) for pk, quantity, amount in lines})

    def token(self) -> str:
        lines = [(pk, *line) for pk, line in self.lines.items()]
        return signing.Signer(salt=SALT).sign_object([self.key, lines], compress=True)

    def price_changes(self, cart: Cart, contents: Contents) -> list[str]:
        """In words. Refuses if the cart itself is no longer the one that was seen."""
        quantities = {pk: quantity for pk, (quantity, _amount) in self.lines.items()}
        if self.key != checkout_key(cart) or quantities != contents.by_id:
            raise cart_changed()
        return [
            _("%(product)s now comes to %(now)s, not %(seen)s.")
            % {
                "product": item.product.title,
                "now": format_money(item.priced.spend),
                "seen": format_money(seen),
            }
            for item in contents.items
            if (seen := self.lines[item.product.pk][1]) != item.priced.spend
        ]


def checkout_key(cart: Cart) -> str:
    return f"{cart.pk}:{cart.generation}"


def cart_changed() -> Refusal:
    return Refusal("cart_changed", _("Your cart has changed. Please check it and confirm again."))
