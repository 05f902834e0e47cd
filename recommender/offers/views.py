import re

from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from recommender.offers.basket import basket_offers
from recommender.offers.board import Board
from recommender.offers.dismissals import advertised, dismissed_offers, set_dismissed
from recommender.results.recording import note_shown
from shop.cart.visit import Visit
from shop.core.views import redirect_back

PAGE_SIZE = 24


@require_safe
def offers_page(request: HttpRequest) -> HttpResponse:
    visit = Visit.of(request)
    board = visit.part(Board)
    page = Paginator(board.ranked.tolist(), PAGE_SIZE).get_page(request.GET.get("page"))
    suggestions, on_basket = board.page(list(page), with_five=True), basket_offers(visit.contents)
    note_shown((each.badge.offer for each in suggestions), ranked=True)
    note_shown((each.offer for each in on_basket), ranked=False)
    context = {
        "page": page,
        "suggestions": suggestions,
        "basket_offers": on_basket,
        "dismissed": dismissed_offers(visit),
    }
    return render(request, "offers/offers.html", context)


@require_POST
def dismiss(request: HttpRequest) -> HttpResponse:
    """`change` is `dismiss:ID` or `restore:ID`."""
    change = re.fullmatch(r"(dismiss|restore):([0-9]{1,18})", request.POST.get("change", ""))
    if change is None:
        raise BadRequest
    visit, dismissed = Visit.of(request), change[1] == "dismiss"
    # An offer that has ended since the page was drawn just disappears.
    if offer := advertised(visit, int(change[2])):
        set_dismissed(visit, offer.id, dismissed=dismissed)
    if not getattr(request, "htmx", False):
        return redirect_back(request, "offers")
    response = render(request, "offers/changed.html", {"dismissed": dismissed and offer})
    return trigger_client_event(response, "offers-changed")
