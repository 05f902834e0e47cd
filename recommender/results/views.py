"""The pages of results. The admin gives them their addresses."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from recommender.results import reports
from recommender.results.charts import day_charts, spans
from recommender.results.findings import Findings
from recommender.results.forms import PeriodForm, TrialForm
from recommender.results.models import Trial
from recommender.results.statistics import READINGS
from recommender.results.trials import start_trial, stop_trial
from shop.core.admin import admin_page
from shop.core.periods import report_file
from shop.core.views import refusal_as_message
from shop.fulfilment.access import may, staff_page
from shop.pricing.terms import PRODUCT_KINDS
from shop.promotions.models import CHANGE, VIEW, Promotion
from shop.promotions.wording import terms

PAGE_SIZE = 50
COLUMNS = {
    "name": gettext_lazy("Promotion"),
    "shown": gettext_lazy("Shown"),
    "added": gettext_lazy("Added"),
    "added_after_shown": gettext_lazy("Added after shown"),
    "bought": gettext_lazy("Bought"),
    "units": gettext_lazy("Items"),
    "revenue": gettext_lazy("Revenue"),
    "discount": gettext_lazy("Discount given"),
}


@staff_page(VIEW)
@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    form = PeriodForm(request.GET)
    context: dict[str, Any] = {"title": _("Results"), "form": form}
    if form.is_valid():
        period, ordering = form.cleaned_data["period"], form.cleaned_data["ordering"]
        rows = reports.by_promotion(period, ordering)
        if "csv" in request.GET:
            return report_file("promotions", period, reports.promotions_table(rows))
        days = reports.by_day(period)
        context |= {
            "period": period,
            "page": Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page")),
            "headings": _headings(ordering),
            "charts": day_charts(days, with_shown=True, with_added=True),
            "days": days,
            "total": reports.total(days),
        }
    return admin_page(request, "results/overview.html", context)


@staff_page(VIEW)
@require_safe
def promotion(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Promotion, pk=pk)
    form = PeriodForm(request.GET, found)
    context: dict[str, Any] = {
        "title": _("Results"),
        "form": form,
        "promotion": found,
        "terms": terms(found.offer),
    }
    if form.is_valid():
        period = form.cleaned_data["period"]
        days = reports.by_day(period, found)
        if "csv" in request.GET:
            return report_file(f"promotion-{pk}", period, reports.days_table(days))
        has_products = not found.code and found.kind in PRODUCT_KINDS
        total = reports.total(days)
        context |= {
            "period": period,
            "charts": day_charts(days, with_shown=not found.code, with_added=has_products),
            "days": days,
            "total": total,
            "is_empty": total == reports.Figures(),
        }
    return admin_page(request, "results/promotion.html", context)


@staff_page(VIEW)
def trial(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    """The latest one, unless another is named. Posting starts a new one."""
    now, is_posted = timezone.now(), request.method == "POST"
    form = TrialForm(request.POST if is_posted else None)
    if is_posted and not may(request, CHANGE):
        raise PermissionDenied
    if form.is_valid():
        with refusal_as_message(request):
            start_trial(form.cleaned_data["share"], now)
            messages.success(request, _("The trial has started."))
        return redirect("admin:results_trial_changelist")
    trials = [Findings(each, now) for each in Trial.objects.all()]
    shown = Findings(get_object_or_404(Trial, pk=pk), now) if pk else next(iter(trials), None)
    context = {
        "title": _("Ranking trial"),
        "form": form,
        "findings": shown,
        "spans": spans(shown.weeks) if shown else [],
        "others": [each for each in trials if shown and each.trial != shown.trial],
        "is_on": any(each.is_running for each in trials),
        "may_switch": may(request, CHANGE),
        "weeks": READINGS,
    }
    return admin_page(request, "results/trial.html", context)


@staff_page(CHANGE)
@require_POST
def stop(request: HttpRequest, pk: int) -> HttpResponse:
    stop_trial(get_object_or_404(Trial, pk=pk), timezone.now())
    messages.success(request, _("The trial has stopped. Everyone gets personal offers again."))
    return redirect("admin:results_trial_changelist")


def _headings(ordering: str) -> list[dict[str, object]]:
    """A figure sorts greatest first, a name from A, and a second click turns either round."""
    states = {ordering.removeprefix("-"): "descending" if ordering[0] == "-" else "ascending"}
    headings: list[dict[str, object]] = []
    for name, title in COLUMNS.items():
        first, second = (name, f"-{name}") if name == "name" else (f"-{name}", name)
        following = second if ordering == first else first
        headings.append({"title": title, "state": states.get(name), "ordering": following})
    return headings
