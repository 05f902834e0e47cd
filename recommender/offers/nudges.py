"""Multibuys that the cart is one item short of."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from shop.cart.contents import Contents
from shop.catalogue.models import Product
from shop.pricing.quote import Quote
from shop.pricing.terms import MULTIBUYS, PRODUCT_KINDS, Offer

# Each try prices the whole cart again.
MAX_TRIES = 6


@dataclass(frozen=True)
class Nudge:
    offer: Offer
    product: Product
    # By how much one more of the product would raise the cart's saving.
    saving: int


def nudges(contents: Contents, may_show: Callable[[Offer, Product], bool]) -> Iterator[Nudge]:
    """One for each such multibuy, latest addition first. They are priced only as they are read."""
    before, products = contents.quote, list(contents.quantities)
    lines = [priced.line for priced in before.lines]
    tries = (
        (offer, index)
        for offer, index in _one_short(before)
        if lines[index].quantity < products[index].available and may_show(offer, products[index])
    )
    found: set[Offer] = set()
    for offer, index in islice((each for each in tries if each[0] not in found), MAX_TRIES):
        more = replace(lines[index], quantity=lines[index].quantity + 1)
        after = contents.till.total([*lines[:index], more, *lines[index + 1 :]])
        if _taken_off(after, offer) > _taken_off(before, offer) and after.saving > before.saving:
            found.add(offer)
            yield Nudge(offer, products[index], after.saving - before.saving)


def _one_short(quote: Quote) -> Iterator[tuple[Offer, int]]:
    """Multibuys that one more unit of a line may complete, with the line's position."""
    units: Counter[Offer] = Counter()
    contested = set()
    members = []
    for index, priced in enumerate(quote.lines):
        line = priced.line
        offers = [offer for offer in line.offers if offer.kind in PRODUCT_KINDS and line.per == 1]
        for offer in offers:
            if offer.kind in MULTIBUYS and not offer.code:
                units[offer] += line.quantity
                members.append((offer, index))
        # Another offer may take some of its units, so that counting them says nothing.
        if len(offers) > 1:
            contested.update(offers)
    for offer, index in reversed(members):
        if (units[offer] + 1) % offer.buy == 0 or (
            offer in contested and units[offer] + 1 >= offer.buy
        ):
            yield offer, index


def _taken_off(quote: Quote, offer: Offer) -> int:
    shares = (share for line in quote.lines for share in line.product_shares)
    return sum(share.amount for share in shares if share.offer.id == offer.id)
