"""A visit keeps the tree that it began with. The client carries the token that says which.

It ends after half an hour without a page, with an order, or on signing in or out.
"""

import re
from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase

from navigation.store import Served, own_tree, shared_tree
from recommender.advisor import Advisor

COOKIE = "aisles"
PAUSE = timedelta(minutes=30)
_TOKEN = re.compile(r"-".join([r"([0-9]{1,18})"] * 4))


class Token(NamedTuple):
    """It needs no signature: it only chooses among the trees of whoever is signed in."""

    household_id: int
    # The cart's, which every order raises.
    generation: int
    version: int
    tree_id: int

    @classmethod
    def read(cls, text: str) -> "Token | None":
        match = _TOKEN.fullmatch(text)
        return cls(*map(int, match.groups())) if match else None

    def __str__(self) -> str:
        return "-".join(map(str, self))


def tree_of_visit(advisor: Advisor, presented: str) -> tuple[Served, Token]:
    """The tree to serve, and the token to present next time."""
    visit, knowledge = advisor.visit, advisor.knowledge
    household_id = visit.household.pk if visit.household else 0
    generation = visit.cart.generation if visit.cart else 0
    token = Token.read(presented)
    if token and token.household_id != household_id:
        token = None
    held = token if token and token.generation == generation else None

    own = None
    if advisor.fit and (held is None or held.tree_id):
        own = own_tree(knowledge, household_id, held.tree_id if held else 0)
    served = own or shared_tree(knowledge, held.version if held else None)
    if token and not held and advisor.is_catching_up:
        return served, token  # the next visit begins with the tree that has read the order
    return served, Token(household_id, generation, served.version, served.tree_id)


def keep_visit(response: HttpResponseBase, token: Token) -> None:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(COOKIE, str(token), PAUSE, secure=secure, httponly=True, samesite="Lax")


def token_middleware(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Any page may show the sidebar, and so begin or prolong a visit."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if aisles := vars(request).pop(COOKIE, None):
            keep_visit(response, aisles.token)
        return response

    return middleware
