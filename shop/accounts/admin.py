from typing import Any

from allauth.account.models import EmailAddress
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm

from shop.accounts.models import Household, User
from shop.accounts.staff_admin import GuardsRights
from shop.core.admin import BaseAdmin, ReadOnlyInline

admin.site.unregister(EmailAddress)


@admin.register(User)
class UserAdmin(GuardsRights, auth_admin.UserAdmin[User], BaseAdmin):
    form = UserChangeForm
    add_form_template = None  # Django's says that the roles come later
    add_form = UserCreationForm
    change_password_form = AdminPasswordChangeForm
    list_display = ["email", "household", "is_staff", "is_active", "last_login"]
    list_select_related = ["household"]
    search_fields = ["email"]
    ordering = ["email"]
    # Accounts move by invitation, and history by the households' action, so that nothing is lost.
    readonly_fields = ["household", "verified_email"]
    fieldsets = [
        (None, {"fields": ["email", "verified_email", "password", "household", "is_active"]}),
        (_("Staff"), {"fields": ["groups", "is_superuser", "is_staff"]}),
    ]
    add_fieldsets = [(None, {"fields": ["email", "password1", "password2", "groups"]})]

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if not change:
            obj.household = Household.objects.create()
        obj.save()


class Members(ReadOnlyInline):
    model = User
    fields = ["email", "last_login"]
    show_change_link = True


@admin.register(Household)
class HouseholdAdmin(BaseAdmin):
    inlines = [Members]
    list_display = ["reference", "name", "accounts", "email", "merged_into", "order_list"]
    list_select_related = ["merged_into"]
    search_fields = ["reference", "name", "email", "members__email"]
    ordering = ["reference"]
    fields = [
        *("reference", "name", "email", "phone"),
        *("personalised", "allergens", "diets", "order_list"),
    ]
    readonly_fields = ["email", "personalised", "order_list"]

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).prefetch_related("members")

    def save_model(self, request: HttpRequest, obj: Household, form: Any, change: bool) -> None:
        # Never the revision, which orders raise meanwhile.
        obj.save(update_fields=form.changed_data if change else None)

    @admin.display(description=_("accounts"))
    def accounts(self, household: Household) -> str:
        return ", ".join(member.email for member in household.members.all())

    @admin.display(description=_("orders"))
    def order_list(self, household: Household) -> str:
        url = reverse("admin:orders_order_changelist", query={"household": household.pk})
        return format_html('<a class="text-primary-600" href="{}">{}</a>', url, _("See orders"))
