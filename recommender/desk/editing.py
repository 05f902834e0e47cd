"""The promotion's form, and the fragments that it loads as it is filled in."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from recommender.desk.example import Example
from recommender.desk.forms import PRESETS, PromotionForm
from recommender.desk.mistakes import find_mistakes
from recommender.desk.pages import LIST, editor_of, require
from recommender.desk.picker import look_up
from recommender.desk.preview import preview_of
from recommender.desk.proposal import Proposal
from recommender.desk.reach import find_reach
from shop.core.admin import admin_page
from shop.core.errors import Refusal
from shop.fulfilment.access import may
from shop.promotions.history import changes_since
from shop.promotions.models import ADD, CHANGE, VIEW, Promotion, Via
from shop.promotions.services import save_draft


def edit(request: HttpRequest, pk: str | None = None) -> HttpResponse:
    posted = request.method == "POST"
    require(request, ADD if pk is None else CHANGE if posted else VIEW)
    form = _form(request, pk)
    context: dict[str, Any] = {}
    if "show" in request.POST:  # without JavaScript, the page brings the fragments itself
        context["found"] = look_up(query := request.POST.get("q", ""))
        context["query"] = query
        if form.is_valid():
            proposal = Proposal(form.draft, timezone.now())
            context |= {"preview": preview_of(proposal), "reach": find_reach(proposal)}
    elif form.is_valid():
        try:
            return _save(request, form)
        except ValidationError as error:
            form.add_error(None, error)
        except Refusal as refusal:
            form.add_error(None, refusal.message)
            context["meanwhile"] = changes_since(form.promotion, form.cleaned_data["version"] or 1)
            # Having been shown those changes, the editor may save over them.
            form.data = request.POST.copy()
            form.data["version"] = str(form.promotion.version)
    title = form.promotion.name or _("New promotion")
    context |= {"title": title, "form": form, "promotion": form.promotion, "presets": PRESETS}
    return admin_page(request, "desk/form.html", context)


@require_POST
def preview(request: HttpRequest, pk: str | None = None) -> HttpResponse:
    require(request, VIEW)
    form = _form(request, pk)
    shown = preview_of(Proposal(form.draft, timezone.now())) if form.is_valid() else None
    return render(request, "desk/previewed.html", {"form": form, "preview": shown})


@require_POST
def reach(request: HttpRequest, pk: str | None = None) -> HttpResponse:
    require(request, VIEW)
    form = _form(request, pk)
    found = find_reach(Proposal(form.draft, timezone.now())) if form.is_valid() else None
    return render(request, "desk/reach.html", {"reach": found})


@require_safe
def picker(request: HttpRequest) -> HttpResponse:
    require(request, VIEW)
    query = request.GET.get("q", "")
    return render(request, "desk/found.html", {"found": look_up(query), "query": query})


def stored_promotion(pk: str) -> Promotion:
    promotions = Promotion.objects.with_state(timezone.now())
    return get_object_or_404(promotions, pk=pk if pk.isdecimal() else None)


def _form(request: HttpRequest, pk: str | None) -> PromotionForm:
    promotion = Promotion() if pk is None else stored_promotion(pk)
    data = request.POST if request.method == "POST" else None
    return PromotionForm(data, promotion, read_only=pk is not None and not may(request, CHANGE))


def _save(request: HttpRequest, form: PromotionForm) -> HttpResponse:
    draft = form.draft
    if draft.promotion.pk is None:
        draft.promotion.paused = "paused" in request.POST
    mistakes = list(find_mistakes(Example(Proposal(draft, timezone.now()))))
    saved = save_draft(draft, editor_of(request, Via.FORM), form.cleaned_data["version"])
    text = _("“%s” is saved, and paused.") if saved.paused else _("“%s” is saved.")
    messages.success(request, text % saved)
    for mistake in mistakes:
        messages.warning(request, mistake.message)
    return redirect(LIST)
