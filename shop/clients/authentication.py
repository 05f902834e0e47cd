from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.request import Request

from shop.accounts.models import User
from shop.clients.models import ApiToken
from shop.clients.scopes import needed_scope

# How far behind a token's last use may be, so that most calls need not write it.
LAST_USE_PRECISION = timedelta(minutes=5)


class BearerAuthentication(TokenAuthentication):
    """Checks the scope too: a view chooses its own permission classes, and could drop it there."""

    keyword = "Bearer"

    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        if (found := super().authenticate(request)) is None:
            return None
        user, token = found
        scope = needed_scope(request.path_info, str(request.method))
        if scope is not None and scope not in token.scopes:
            message = _("This needs a token with the scope %s.") % scope.value
            raise PermissionDenied(message, "missing_scope")
        return user, token

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        matching = ApiToken.objects.filter(digest=ApiToken.digest_of(key))
        token = matching.select_related("user__household").first()
        if token is None or not token.works:
            raise AuthenticationFailed(_("This token is unknown or has ended."))
        now = timezone.now()
        if token.last_used_at is None or token.last_used_at < now - LAST_USE_PRECISION:
            token.last_used_at = now
            matching.update(last_used_at=now)
        return token.user, token


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "token"
    priority = 1

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
