"""The list of promotions is the admin's own. Its other pages are the desk's."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, re_path, reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from recommender.desk import editing, views
from recommender.desk.actions import VERBS, act, perform
from recommender.desk.forms import PreviewDayForm
from recommender.desk.pages import LIST, require
from shop.core.admin import BaseAdmin
from shop.promotions import wording
from shop.promotions.models import DELETE, Promotion, State


class StateFilter(admin.SimpleListFilter):
    title = _("state")
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return State.choices

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(state=self.value()) if self.value() in State.values else queryset


def _bulk(verb: str, label: StrOrPromise, permission: str) -> Callable[..., HttpResponse | None]:
    @admin.action(description=label, permissions=[permission])
    def action(_: Any, request: HttpRequest, chosen: QuerySet[Promotion]) -> HttpResponse | None:
        return perform(request, verb, chosen)

    action.__name__ = f"{verb}_selected"
    return action


@admin.register(Promotion)
class PromotionAdmin(BaseAdmin):
    list_display = ["name", "deal", "shown_state", "days", "code", "times_used"]
    list_filter = [StateFilter, "kind"]
    list_before_template = "desk/above_list.html"
    search_fields = ["name", "code"]
    search_help_text = _("Search by name or code")
    show_add_link = False
    actions = [
        _bulk("pause", _("Pause"), "change"),
        _bulk("resume", _("Resume"), "change"),
        _bulk("duplicate", _("Duplicate"), "add"),
        _bulk("end", _("End now"), "change"),
        _bulk("delete", _("Delete"), "delete"),
    ]

    class Media:
        css = {"all": ["larder/desk.css"]}

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            path("picker/", guarded(editing.picker), name="desk_picker"),
            path("preview/", guarded(editing.preview), name="desk_preview"),
            path("<pk>/preview/", guarded(editing.preview), name="desk_preview"),
            path("reach/", guarded(editing.reach), name="desk_reach"),
            path("<pk>/reach/", guarded(editing.reach), name="desk_reach"),
            path("history/", guarded(views.history), name="desk_history"),
            path("day/", guarded(views.visit_day), name="desk_visit_day"),
            path("today/", guarded(views.leave_day), name="desk_leave_day"),
            re_path(f"^(?P<verb>{'|'.join(VERBS)})/$", guarded(act), name="desk_act"),
            *super().get_urls(),
        ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return Promotion.objects.with_state(timezone.now())

    def get_list_display(self, request: HttpRequest) -> list[str]:
        return self.list_display + (["switch"] if self.has_change_permission(request) else [])

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        counts = dict(self.get_queryset(request).values_list("state").annotate(Count("pk")))
        context = {
            "title": _("Promotions"),
            "states": [
                ("", _("All"), sum(counts.values())),
                *((state, label, counts.get(state, 0)) for state, label in State.choices),
            ],
            "day_form": PreviewDayForm(initial={"day": timezone.localdate() + timedelta(weeks=1)}),
        }
        return super().changelist_view(request, context | (extra_context or {}))

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        return editing.edit(request, object_id)

    def history_view(self, request: HttpRequest, object_id: str, **kwargs: Any) -> HttpResponse:
        return views.history(request, object_id)

    def delete_view(self, request: HttpRequest, object_id: str, **kwargs: Any) -> HttpResponse:
        require(request, DELETE)
        promotions = [editing.stored_promotion(object_id)]
        return perform(request, "delete", promotions) or redirect(LIST)

    @admin.display(description=_("deal"))
    def deal(self, promotion: Promotion) -> str:
        return wording.terms(promotion.offer)

    @admin.display(description=_("state"), ordering="state")
    def shown_state(self, promotion: Promotion) -> str:
        state = promotion.state
        return format_html('<span class="state {}">{}</span>', state, promotion.state_label)

    @admin.display(description=_("days"), ordering="first_day")
    def days(self, promotion: Promotion) -> str:
        first = promotion.first_day or timezone.localdate(promotion.created_at)
        return wording.days(first, promotion.last_day)

    @admin.display(description="")
    def switch(self, promotion: Promotion) -> str:
        if promotion.state == State.ENDED:
            return ""
        verb, label = ("resume", _("Resume")) if promotion.paused else ("pause", _("Pause"))
        return format_html(
            '<button class="desk-button small" form="act" formaction="{0}" name="id" value="{1}"'
            ' aria-label="{2}: {3}">{2}</button>',
            *(reverse("admin:desk_act", args=[verb]), promotion.pk, label, promotion.name),
        )
