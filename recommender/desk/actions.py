"""Pause, resume, duplicate, end and delete, for one promotion or for those ticked in the list."""

from collections.abc import Collection

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from recommender.desk.pages import FORM, LIST, editor_of, require
from shop.core.admin import admin_page
from shop.core.views import redirect_back, refusal_as_message
from shop.promotions import services
from shop.promotions.models import ADD, CHANGE, DELETE, Promotion, Via

MAX_AT_ONCE = 1000
NAMED = 3
# Each with its permission, and what is said when it is done.
VERBS = {
    "pause": (CHANGE, gettext_lazy("Paused: %s.")),
    "resume": (CHANGE, gettext_lazy("Resumed: %s.")),
    "duplicate": (ADD, gettext_lazy("Duplicated: %s. A copy is paused until you resume it.")),
    "end": (CHANGE, gettext_lazy("Ended: %s.")),
    "delete": (DELETE, gettext_lazy("Deleted: %s.")),
}
# These cannot be undone.
CONFIRMED = ("end", "delete")


class ChosenForm(forms.Form):
    id = forms.ModelMultipleChoiceField(Promotion.objects.order_by("pk"))


@require_POST
def act(request: HttpRequest, verb: str) -> HttpResponse:
    require(request, VERBS[verb][0])
    form = ChosenForm(request.POST)
    if not form.is_valid():
        messages.error(request, _("That promotion is no longer there."))
        return redirect(LIST)
    return perform(request, verb, form.cleaned_data["id"]) or redirect_back(request, LIST)


def perform(
    request: HttpRequest, verb: str, promotions: Collection[Promotion]
) -> HttpResponse | None:
    """None if there is nowhere in particular to go next."""
    permission, done = VERBS[verb]
    require(request, permission)
    if len(promotions) > MAX_AT_ONCE:
        messages.error(request, _("Choose %d promotions at most.") % MAX_AT_ONCE)
        return None
    if verb in CONFIRMED and "confirmed" not in request.POST:
        title = _("End now?") if verb == "end" else _("Delete?")
        context = {"title": title, "verb": verb, "promotions": promotions}
        return admin_page(request, "desk/confirm.html", context)
    with refusal_as_message(request):
        copies = _apply(request, verb, [promotion.pk for promotion in promotions])
        names = ", ".join(f"“{promotion}”" for promotion in promotions)
        counted = _("%d promotions") % len(promotions)
        messages.success(request, done % (names if len(promotions) <= NAMED else counted))
        if len(copies) == 1:
            return redirect(FORM, copies[0].pk)
    return None


def _apply(request: HttpRequest, verb: str, ids: list[int]) -> list[Promotion]:
    """Gives the copies, if it makes any."""
    editor, now = editor_of(request, Via.ACTION), timezone.now()
    match verb:
        case "duplicate":
            return services.duplicate_promotions(ids, editor, now)
        case "end":
            services.end_promotions(ids, editor, now)
        case "delete":
            services.delete_promotions(ids, editor)
        case _:
            services.set_paused(ids, editor, now, paused=verb == "pause")
    return []
