from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminTextInputWidget

from shop.closures.closing import affected_by, close_day
from shop.core.admin import BaseAdmin, admin_page
from shop.core.views import refusal_as_message
from shop.delivery.models import ClosedDay
from shop.fulfilment.forms import DayField


class ClosingForm(forms.Form):
    day = DayField(label=_("Day"), widget=UnfoldAdminTextInputWidget({"type": "date"}))
    reason = forms.CharField(
        label=_("Reason"),
        help_text=_("The households read it."),
        max_length=100,
        required=False,
        widget=UnfoldAdminTextInputWidget,
    )


@admin.register(ClosedDay)
class ClosedDayAdmin(BaseAdmin):
    list_display = ["day", "reason"]
    # Another day is closed by adding it, which deals with its bookings.
    readonly_fields = ["day"]

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        """A day that has bookings is closed only once they have been shown."""
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = ClosingForm(request.POST or None)
        context: dict[str, object] = {"title": _("Close a day"), "form": form}
        if form.is_valid():
            day, reason = form.cleaned_data["day"], form.cleaned_data["reason"]
            context |= {"day": day, "affected": affected_by(day)}
            if not context["affected"] or request.POST.get("confirm") == day.isoformat():
                with refusal_as_message(request):
                    affected = close_day(day, reason, timezone.now())
                    self.log_addition(request, ClosedDay.objects.get(day=day), reason)
                    self.message_user(request, _("%s is closed.") % day)
                    if not affected:
                        return self.response_post_save_add(request, None)
                    context |= {"affected": affected, "closed": True}
        return admin_page(request, "closures/close.html", context)
