"""Staff attach history and delete people here, by the same functions as the pages."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminEmailInputWidget

from shop.accounts import admin as accounts
from shop.accounts.models import Household, User, account_of
from shop.accounts.staff_admin import may_manage
from shop.core.admin import BaseAdmin, admin_page
from shop.core.errors import Refusal
from shop.core.views import refusal_as_message
from shop.members.attaching import attach_by_hand
from shop.privacy.erasure import delete_account, delete_household

admin.site.unregister([Household, User])

MAX_SELECTED = 20


class AttachForm(forms.Form):
    email = forms.EmailField(
        label=_("The account's email address"),
        widget=UnfoldAdminEmailInputWidget,
        help_text=_("Make sure that it is the same person: they will see every order and address."),
    )


class PeopleAdmin(BaseAdmin):
    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        """A plain delete would leave personal data behind."""
        return False

    def has_erase_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(f"accounts.delete_{self.opts.model_name}")

    @admin.action(description=_("Delete, with all personal data"), permissions=["erase"])
    def erase(self, request: HttpRequest, chosen: QuerySet[Any]) -> HttpResponse | None:
        if "confirmed" not in request.POST:
            text = _("This cannot be undone. Orders and payments stay in the books, without names.")
            return self.ask(request, chosen, _("Delete, with all personal data"), text=text)
        for subject in chosen[:MAX_SELECTED]:
            with refusal_as_message(request), transaction.atomic():
                name = str(subject)
                self.log_deletions(request, [subject])
                if isinstance(subject, Household):
                    delete_household(subject, timezone.now())
                elif not may_manage(request, subject):
                    raise Refusal("is_staff", str(_("Only an administrator can delete staff.")))
                else:
                    delete_account(subject, timezone.now())
                messages.success(request, _("Deleted %s.") % name)
        return None

    def ask(
        self, request: HttpRequest, chosen: QuerySet[Any], title: object, **context: object
    ) -> HttpResponse | None:
        if chosen.count() > MAX_SELECTED:
            messages.error(request, _("Choose %d at most.") % MAX_SELECTED)
            return None
        context |= {"title": title, "opts": self.opts, "chosen": chosen}
        context |= {"action": request.POST["action"], "checkbox": ACTION_CHECKBOX_NAME}
        return admin_page(request, "admin/accounts/confirm.html", context)


@admin.register(User)
class UserAdmin(PeopleAdmin, accounts.UserAdmin):
    actions = ["erase"]


@admin.register(Household)
class HouseholdAdmin(PeopleAdmin, accounts.HouseholdAdmin):
    actions = ["attach", "erase"]

    @admin.action(description=_("Attach history to an account"), permissions=["change"])
    def attach(self, request: HttpRequest, chosen: QuerySet[Household]) -> HttpResponse | None:
        form = AttachForm(request.POST if "confirmed" in request.POST else None)
        if not form.is_valid():
            return self.ask(request, chosen, _("Attach history to an account"), form=form)
        for household in chosen[:MAX_SELECTED]:
            with refusal_as_message(request):
                attach_by_hand(household, form.cleaned_data["email"], by=account_of(request))
                messages.success(request, _("Attached %s.") % household.reference)
        return None
