from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from shop.clients.models import ApiToken
from shop.core.admin import BaseAdmin


@admin.register(ApiToken)
class ApiTokenAdmin(BaseAdmin):
    """To see and revoke. Only an account's owner can make one."""

    fields = list_display = [
        *("name", "user", "scope_list", "created_at", "last_used_at", "expires_at", "works")
    ]
    list_display_links = ["name", "user"]
    list_filter = ["user__is_staff"]
    list_select_related = ["user"]
    search_fields = ["name", "user__email"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    @admin.display(description=_("scopes"))
    def scope_list(self, token: ApiToken) -> str:
        return ", ".join(token.scopes)

    @admin.display(description=_("works"), boolean=True)
    def works(self, token: ApiToken) -> bool:
        return token.works
