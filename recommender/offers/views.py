from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from recommender.advisor import Advisor
from recommender.offers.choosing import present, rank_offers
from shop.cart.visit import Visit

PAGE_SIZE = 24


@require_safe
def offers_page(request: HttpRequest) -> HttpResponse:
    advisor = Visit.of(request).part(Advisor)
    page = Paginator(rank_offers(advisor), PAGE_SIZE).get_page(request.GET.get("page"))
    tiles = [suggestion.tile for suggestion in present(advisor, list(page))]
    return render(request, "offers/offers.html", {"page": page, "tiles": tiles})
