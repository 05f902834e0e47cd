from typing import Any

from django.contrib import admin, messages
from django.db.models import Sum
from django.http import HttpRequest
from django.utils.dates import WEEKDAYS_ABBR
from django.utils.translation import gettext_lazy as _

from shop.core.admin import BaseAdmin, money_column
from shop.delivery.models import ClosedDay, Slot, SlotPattern


@admin.register(SlotPattern)
class SlotPatternAdmin(BaseAdmin):
    list_display = [
        "__str__",
        "days",
        "capacity",
        "cutoff_days",
        "cutoff_time",
        money_column("fee"),
    ]
    fields = [
        "method",
        "weekdays",
        ("starts", "ends"),
        ("cutoff_days", "cutoff_time"),
        ("capacity", "fee"),
    ]
    save_as = True

    @admin.display(description=_("days"))
    def days(self, pattern: SlotPattern) -> str:
        return " ".join(str(WEEKDAYS_ABBR[day]) for day in sorted(pattern.weekdays))


@admin.register(ClosedDay)
class ClosedDayAdmin(BaseAdmin):
    list_display = ["day", "reason"]

    def save_model(self, request: HttpRequest, obj: ClosedDay, form: Any, change: bool) -> None:
        obj.save()
        slots = Slot.objects.filter(starts_at__date=obj.day)
        if booked := slots.aggregate(orders=Sum("booked"))["orders"]:
            message = _("Orders already booked for that day: %d. They stand until you cancel them.")
            messages.warning(request, message % booked)
