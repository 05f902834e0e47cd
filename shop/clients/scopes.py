"""What a token may do. The path and the method decide, so no endpoint can forget to ask."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _
from rest_framework.permissions import SAFE_METHODS


class Scope(models.TextChoices):
    SHOP_READ = "shop:read", _("See products, and the household's cart, lists and orders")
    SHOP_WRITE = "shop:write", _("Change the cart and lists, and place and change orders")
    ACCOUNT = "account", _("Manage the account, its household's members and its tokens")
    STAFF_READ = "staff:read", _("See what your staff role may see")
    STAFF_WRITE = "staff:write", _("Do what your staff role may do")


SHOPPER_SCOPES = (Scope.SHOP_READ, Scope.SHOP_WRITE, Scope.ACCOUNT)
STAFF_SCOPES = (Scope.STAFF_READ, Scope.STAFF_WRITE)

# The first step of each path that is about shopping. Any other needs `account`.
SHOPPING = frozenset(
    {
        "addresses",
        "cart",
        "categories",
        "checkout",
        "forecast",
        "learned",
        "lists",
        "navigation",
        "offers",
        "orders",
        "products",
        "quote",
        "search",
        "shop",
        "slots",
        "standing-order",
    }
)
# These take a POST only because their question is too long for an address.
QUESTIONS = frozenset(
    {
        "quote/",
        "lists/match/",
        "staff/offer-ranking/explain/",
        "staff/promotions/preview/",
        "staff/promotions/quote/",
    }
)


def needed_scope(path: str, method: str) -> Scope | None:
    """None if any token will do."""
    path = path.removeprefix(settings.API_ROOT)
    subject = path.partition("/")[0]
    reads = method in SAFE_METHODS or path in QUESTIONS
    if subject == "staff":
        return Scope.STAFF_READ if reads else Scope.STAFF_WRITE
    if subject in SHOPPING or path == "household/":
        return Scope.SHOP_READ if reads else Scope.SHOP_WRITE
    return None if path == "tokens/current/" else Scope.ACCOUNT
