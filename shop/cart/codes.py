"""Promotion codes as shoppers type them, with a limit on guessing."""

import hashlib
from collections.abc import Collection

from django.http import HttpRequest

from shop.cart.services import add_code
from shop.cart.visit import Visit
from shop.core.rates import Rate, caller_of
from shop.promotions.models import normal_code

GUESSES = Rate("unknown codes", 30)
# A client may send one mistyped code with every quote, which is one guess.
_SAME_GUESS = Rate("unknown code", 1)


def enter_code(request: HttpRequest, typed: str) -> None:
    visit = Visit.of(request)
    count_guesses(request, [normal_code(typed)])
    add_code(visit.open_cart(), typed, visit.till)


def count_guesses(request: HttpRequest, codes: Collection[str]) -> None:
    """Past the limit a right code is refused too, or the refusal would tell which are wrong."""
    if not codes:
        return
    caller, till = caller_of(request), Visit.of(request).till
    GUESSES.spend(caller, cost=0)
    digests = (hashlib.sha256(c.encode()).hexdigest() for c in codes if not till.knows_code(c))
    if new := sum(not _SAME_GUESS.wait(f"{caller} {digest}") for digest in digests):
        GUESSES.spend(caller, cost=new)
