from django.contrib import admin
from django.utils.dates import WEEKDAYS_ABBR
from django.utils.translation import gettext_lazy as _

from shop.core.admin import BaseAdmin, money_column
from shop.delivery.models import SlotPattern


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
