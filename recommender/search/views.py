from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from recommender.advisor import Advisor
from recommender.retrieval.lists import split_list
from recommender.retrieval.text import TooLongError
from recommender.search.current import keep_as_current
from recommender.search.matching import Status, match_list, search, suggest
from recommender.search.models import SavedList
from recommender.search.services import remember, save_list
from shop.accounts.models import household_of
from shop.cart.visit import Visit
from shop.catalogue.models import Product
from shop.core.errors import Refusal
from shop.storefront.views import cart

PAGE_SIZE = 24


class ListForm(forms.ModelForm[SavedList]):
    class Meta:
        model = SavedList
        fields = ["name", "text"]


class ChoiceForm(forms.Form):
    """What a shopper did with one entry. Its fields end in the entry's number."""

    entry = forms.CharField()
    # The product that was chosen for them, if any.
    first = forms.IntegerField(required=False)
    line = forms.RegexField(r"^[0-9]{1,18}:")

    def add_prefix(self, field_name: str) -> str:
        return f"{field_name}-{self.prefix}"

    def correction(self) -> tuple[str, int] | None:
        if not self.is_valid():
            return None
        chosen = int(self.cleaned_data["line"].partition(":")[0])
        return (
            None if chosen == self.cleaned_data["first"] else (self.cleaned_data["entry"], chosen)
        )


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
        hits = search(advisor, query, as_typed="as_typed" in request.GET)
    except TooLongError:
        return _render_list(request, query)
    page = Paginator(hits.rows.tolist(), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"query": query, "hits": hits, "page": page, "tiles": advisor.tiles(page.object_list)}
    return render(request, "search/search.html", context)


@require_safe
def suggestions(request: HttpRequest) -> HttpResponse:
    """The options of the search box. A list gets none."""
    start = request.GET.get("q", "").strip()
    try:
        if len(split_list(start)) == 1:
            found = suggest(Visit.of(request).part(Advisor), start)
            return render(request, "search/suggestions.html", {"found": found})
    except TooLongError:
        pass
    return HttpResponse()


def list_page(request: HttpRequest) -> HttpResponse:
    return _render_list(request, request.POST.get("q", ""), request.POST.get("name", ""))


@require_POST
def fill(request: HttpRequest) -> HttpResponse:
    """Fills the cart, and remembers where a household chose otherwise than it was offered."""
    visit = Visit.of(request)
    if visit.household:
        numbers = [
            name.removeprefix("entry-") for name in request.POST if name.startswith("entry-")
        ]
        chosen = dict(
            filter(None, (ChoiceForm(request.POST, prefix=n).correction() for n in numbers))
        )
        products = Product.objects.in_bulk(chosen.values())
        if meant := {text: products[pk] for text, pk in chosen.items() if pk in products}:
            try:
                remember(visit.household, meant, visit.now)
            except TooLongError as error:
                raise BadRequest from error
    return cart.fill(request)


@login_required
@require_safe
def saved_list(request: HttpRequest, pk: int) -> HttpResponse:
    saved = get_object_or_404(household_of(request).lists, pk=pk)
    return _render_list(request, saved.text, saved.name)


@login_required
@require_POST
def save(request: HttpRequest) -> HttpResponse:
    text, name = request.POST.get("q", ""), request.POST.get("name", "").strip() or _("My list")
    form = ListForm({"name": name, "text": text})
    try:
        if form.is_valid():
            saved = save_list(household_of(request), **form.cleaned_data)
            messages.success(request, _("Saved as “%s”.") % saved.name)
            return redirect(saved)
        error = _("A list needs a short name and something on it.")
    except (Refusal, TooLongError) as refusal:
        error = refusal.message if isinstance(refusal, Refusal) else str(refusal)
    return _render_list(request, text, name, error)


@login_required
@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    household_of(request).lists.filter(pk=pk).delete()
    return redirect("list")


@login_required
@require_POST
def forget(request: HttpRequest, pk: int) -> HttpResponse:
    household_of(request).corrections.filter(pk=pk).delete()
    return redirect("corrections")


@login_required
@require_safe
def corrections(request: HttpRequest) -> HttpResponse:
    remembered = household_of(request).corrections.select_related("product__brand")
    return render(request, "search/corrections.html", {"corrections": remembered})


def _render_list(request: HttpRequest, text: str, name: str = "", error: str = "") -> HttpResponse:
    advisor = Visit.of(request).part(Advisor)
    try:
        matches = match_list(advisor, text)
    except TooLongError as too_long:
        matches, error = [], str(too_long)
    statuses = [match.status for match in matches]
    context: dict[str, Any] = {
        "text": text,
        "name": name,
        "error": error,
        "listed": matches,
        "missing": [match.entry.text for match in matches if not match.tiles],
        "found": statuses.count(Status.SURE),
        "doubtful": statuses.count(Status.DOUBTFUL),
    }
    if matches:
        keep_as_current(advisor, matches)
        # Apart from the page, since deep inside its blocks they take twice as long.
        context["entries_html"] = render_to_string("search/entries.html", {"listed": matches})
    elif advisor.visit.household:
        context["saved_lists"] = advisor.visit.household.lists.all()
    return render(request, "search/list.html", context)
