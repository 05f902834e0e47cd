from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from recommender.advisor import Advisor
from recommender.retrieval.lists import split_list
from recommender.retrieval.text import TooLongError
from recommender.search.matching import match_list, search
from shop.cart.visit import Visit

PAGE_SIZE = 24


@require_safe
def search_page(request: HttpRequest) -> HttpResponse:
    """One box takes a search or a whole list."""
    query = request.GET.get("q", "").strip()
    if not query:
        return redirect("list")
    advisor = Visit.of(request).part(Advisor)
    try:
        if len(split_list(query)) > 1:
            return _render_list(request, query)
        hits = search(advisor, query)
    except TooLongError:
        return _render_list(request, query)
    page = Paginator(hits.rows.tolist(), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"query": query, "hits": hits, "page": page, "tiles": advisor.tiles(page.object_list)}
    return render(request, "search/search.html", context)


@csrf_exempt  # it changes nothing, and is posted only because lists are long
def list_page(request: HttpRequest) -> HttpResponse:
    return _render_list(request, request.POST.get("q", ""))


def _render_list(request: HttpRequest, text: str) -> HttpResponse:
    try:
        matches, error = match_list(Visit.of(request).part(Advisor), text), ""
    except TooLongError as too_long:
        matches, error = [], str(too_long)
    found = sum(bool(match.tiles) for match in matches)
    context = {"text": text, "listed": matches, "found": found, "error": error}
    return render(request, "search/list.html", context)
