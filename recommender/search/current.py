"""The list that a shopper last looked at, so that offers on any page can rank from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import numpy as np
from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver
from django.http import HttpRequest

from recommender.advisor import Advisor
from recommender.arrays import Floats, Ints
from recommender.search.matching import Match, Status
from shop.accounts.models import User
from shop.cart.models import Cart
from shop.cart.visit import Visit

SESSION_KEY = "list"
FRESH_FOR = timedelta(hours=6)
MAX_ENTRIES = 60
MATCHES_PER_ENTRY = 5
LONGEST_WORDS = 40


@dataclass(frozen=True)
class Listed:
    # The entry without its amount.
    words: str
    # Its best matches' types (0 for none) and g(z, s), best first.
    type_ids: Ints
    scores: Floats


def current_list(visit: Visit) -> list[Listed]:
    """Empty once it is stale, or the cart has been ordered or emptied since."""
    kept: Any = visit.session.get(SESSION_KEY)
    if not kept or kept["until"] <= visit.now.timestamp():
        return []
    if kept["generation"] != _generation(visit.cart):
        return []
    return [
        Listed(words, np.array(type_ids, np.int64), np.array(scores, np.float64))
        for words, type_ids, scores in kept["entries"]
    ]


def keep_as_current(advisor: Advisor, matches: Sequence[Match]) -> None:
    """Only entries that were understood, so that "On your list" is true."""
    visit, top = advisor.visit, slice(MATCHES_PER_ENTRY)
    entries = []
    for match in matches:
        if match.status is Status.SURE and match.hits.is_sure:
            sure = np.flatnonzero([not doubt for doubt in match.hits.doubts])[top]
            type_ids = advisor.catalogue.type_ids[match.hits.rows[sure]].tolist()
            words = (match.hits.corrected or match.entry.query)[:LONGEST_WORDS]
            entries.append([words, type_ids, match.hits.scores[sure].round(2).tolist()])
    if entries:
        kept: Any = {
            "until": (visit.now + FRESH_FOR).timestamp(),
            "generation": _generation(visit.cart),
            "entries": entries[:MAX_ENTRIES],
        }
        visit.session[SESSION_KEY] = kept
    else:
        visit.session.pop(SESSION_KEY, None)


@receiver(user_logged_in)
def follow_the_households_cart(request: HttpRequest, user: User, **kwargs: Any) -> None:
    if kept := request.session.get(SESSION_KEY):
        cart = Cart.objects.filter(household=user.household_id).first()
        request.session[SESSION_KEY] = kept | {"generation": _generation(cart)}


def _generation(cart: Cart | None) -> int:
    return cart.generation if cart else 0
