"""A whole shopping list into the cart, for a client that shows no list page."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from recommender.advisor import Advisor
from recommender.search.matching import Match, match_list
from recommender.search.services import remember
from shop.cart.services import top_up
from shop.catalogue.models import Product
from shop.core.errors import Refusal


@dataclass(frozen=True)
class Choice:
    """What the shopper takes for an entry. None skips it."""

    product: Product | None
    quantity: int


@dataclass(frozen=True)
class Filled:
    # Entries that had neither a sure match nor a choice.
    undecided: list[Match]
    # What fell short, in words.
    problems: list[str]


def fill_from_list(advisor: Advisor, text: str, choices: Mapping[str, Choice]) -> Filled:
    """Each entry gets its choice, by the entry's text, or else its match if that is sure.

    As on the page, a choice that was not the sure match is remembered. Raises `TooLongError`.
    """
    visit, matches = advisor.visit, match_list(advisor, text)
    if strays := choices.keys() - {match.entry.text for match in matches}:
        raise Refusal("not_on_list", _("Not on the list: %s.") % ", ".join(sorted(strays)))
    wanted: Counter[Product] = Counter()
    meant, undecided = {}, []
    for match in matches:
        best = match.sure
        offered = Choice(best.product, best.suggested) if best else None
        if (choice := choices.get(match.entry.text, offered)) is None:
            undecided.append(match)
        elif choice.product:
            wanted[choice.product] += choice.quantity
            if best is None or choice.product != best.product:
                meant[match.entry.first_text] = choice.product
    cart = visit.open_cart()
    with transaction.atomic():
        problems = top_up(cart, wanted)
        if visit.household and meant:
            remember(visit.household, meant, visit.now)
    return Filled(undecided, problems)
