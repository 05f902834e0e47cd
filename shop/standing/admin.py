from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from shop.core.admin import BaseAdmin, PartInline, money_column
from shop.core.errors import Refusal
from shop.core.views import refusal_as_message
from shop.standing import schedule
from shop.standing.models import Occurrence, Regular, StandingOrder

CAP = money_column("cap")


class Regulars(PartInline):
    model = Regular
    fields = readonly_fields = ["goods"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Regular]:
        return Regular.objects.select_related("product__brand")

    @admin.display(description=_("goods"))
    def goods(self, regular: Regular) -> str:
        return str(regular)


class Occurrences(PartInline):
    model = Occurrence
    fields = readonly_fields = ["day", "stage", "order", "reason"]
    per_page = 10

    def get_queryset(self, request: HttpRequest) -> QuerySet[Occurrence]:
        return Occurrence.objects.select_related("order").order_by("-day")


@admin.register(StandingOrder)
class StandingOrderAdmin(BaseAdmin):
    """Staff do here what a household asks for by phone."""

    inlines = [Occurrences, Regulars]
    list_display = ["household", "method", "window", "every_weeks", CAP, "state", "pause_reason"]
    list_filter = ["state", "method", "every_weeks"]
    list_select_related = ["household"]
    search_fields = ["household__reference__exact", "household__members__email"]
    view_on_site = False
    actions = ["skip", "pause", "resume", "end"]
    readonly_fields = ["window", CAP]
    fields = [
        ("household", "state"),
        ("method", "window", "every_weeks"),
        ("address", "note"),
        (CAP, "age_confirmed"),
        "pause_reason",
    ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return obj is None and super().has_change_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.action(description=_("Skip the next one"), permissions=["change"])
    def skip(self, request: HttpRequest, chosen: QuerySet[StandingOrder]) -> None:
        self._apply(request, chosen, _skip_next, _("The next one is skipped"))

    @admin.action(description=_("Pause"), permissions=["change"])
    def pause(self, request: HttpRequest, chosen: QuerySet[StandingOrder]) -> None:
        self._apply(request, chosen, schedule.pause, _("Paused"))

    @admin.action(description=_("Resume"), permissions=["change"])
    def resume(self, request: HttpRequest, chosen: QuerySet[StandingOrder]) -> None:
        self._apply(request, chosen, schedule.resume, _("Resumed"))

    @admin.action(description=_("End"), permissions=["change"])
    def end(self, request: HttpRequest, chosen: QuerySet[StandingOrder]) -> None:
        self._apply(request, chosen, schedule.end, _("Ended"))

    def _apply(
        self,
        request: HttpRequest,
        chosen: QuerySet[StandingOrder],
        action: Callable[[StandingOrder, datetime], None],
        done: object,
    ) -> None:
        for standing in chosen.exclude(state=StandingOrder.State.ENDED):
            with refusal_as_message(request):
                action(standing, timezone.now())
                self.log_change(request, standing, str(done))
                self.message_user(request, f"{standing.household}: {done}.")


def _skip_next(standing: StandingOrder, now: datetime) -> None:
    days = [each.day for each in schedule.upcoming(standing, now) if each.can_skip(now)]
    if not days:
        raise Refusal("not_scheduled", _("%s has nothing to skip.") % standing.household)
    schedule.skip(standing, days[0], now)
