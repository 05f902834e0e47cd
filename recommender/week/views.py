from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from recommender.advisor import Advisor
from recommender.week import learned
from recommender.week.feedback import recently_corrected, set_still_have, set_unwanted
from shop.accounts.models import household_of
from shop.cart.visit import Visit
from shop.catalogue.models import Product
from shop.core.views import redirect_back, refusal_as_message

# What is said back, and the statement that undoes it.
STATEMENTS = {
    "have": (_("Noted: you still have %s."), "out"),
    "out": (_("Noted: you may need %s."), ""),
    "hide": (_("We will not suggest %s."), "show"),
    "show": (_("We may suggest %s again."), ""),
}
_TOLD = forms.RegexField(rf"^({'|'.join(STATEMENTS)}):[0-9]{{1,18}}\Z")


@login_required
@require_safe
def learned_page(request: HttpRequest) -> HttpResponse:
    household, advisor = household_of(request), Visit.of(request).part(Advisor)
    context = {
        "bundles": learned.bundles(advisor),
        "supplies": learned.supplies(advisor),
        "full_days": learned.FULL_DAYS,
        "corrected": recently_corrected(household, advisor.visit.today),
        "catching_up": advisor.is_catching_up,
        "unwanted": Product.objects.filter(pk__in=household.unwanted)
        .select_related("brand")
        .order_by("name"),
    }
    return render(request, "week/learned.html", context)


@login_required
@require_POST
def tell(request: HttpRequest) -> HttpResponse:
    """`tell` is a statement and a product's id, such as `have:12`."""
    try:
        statement, pk = _TOLD.clean(request.POST.get("tell")).split(":")
    except forms.ValidationError as error:
        raise BadRequest from error
    household, product = household_of(request), get_object_or_404(Product, pk=pk)
    reply, undo = STATEMENTS[statement]
    with refusal_as_message(request):
        if statement in ("have", "out"):
            set_still_have(household, product, timezone.localdate(), has=statement == "have")
        else:
            set_unwanted(household, product, unwanted=statement == "hide")
        if getattr(request, "htmx", False):
            context = {"reply": reply % product.name, "undo": undo and f"{undo}:{pk}"}
            return render(request, "week/told.html", context)
        messages.success(request, reply % product.name)
    if getattr(request, "htmx", False):
        return render(request, "week/told.html")
    return redirect_back(request, "learned")
