"""Who may give out rights: only a superuser, or anyone could give themselves more."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from shop.accounts.models import User


class GuardsRights(admin.ModelAdmin[User]):
    """An account can use the admin exactly while it has a role, or is a superuser."""

    filter_horizontal = ()

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name != "groups":
            return super().formfield_for_dbfield(db_field, request, **kwargs)
        return db_field.formfield(
            label=_("Roles"),
            help_text=_(
                "Any role lets this account use the admin, for that job only. Office covers "
                "orders, refunds, takings, recalls and slots. A shopper needs none."
            ),
            widget=UnfoldAdminCheckboxSelectMultipleWidget,
        )

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        fields = [*super().get_readonly_fields(request, obj), "is_staff"]
        if not request.user.is_superuser:
            return [*fields, "is_superuser", "groups"]
        # So that the last superuser cannot lock everyone out.
        return [*fields, "is_superuser", "is_active"] if obj == request.user else fields

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        """Whoever can set an account's address or password has its rights."""
        return may_manage(request, obj) and super().has_change_permission(request, obj)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        user = form.instance
        user.is_staff = user.is_superuser or user.groups.exists() or user.user_permissions.exists()
        user.save(update_fields=["is_staff"])


def may_manage(request: HttpRequest, account: User | None) -> bool:
    has_rights = account is not None and (account.is_staff or account.is_superuser)
    return request.user.is_superuser or not has_rights
