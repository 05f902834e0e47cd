"""Bearer tokens for REST clients."""

import secrets
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from shop.accounts.models import ApiToken, User

MAX_TOKENS = 50


def issue_token(user: User) -> str:
    """The new token's secret. Past the limit, the account's oldest token ends."""
    secret = secrets.token_urlsafe(32)
    user.api_tokens.create(
        digest=ApiToken.digest_of(secret), password_stamp=user.get_session_auth_hash()
    )
    ApiToken.objects.filter(pk__in=user.api_tokens.order_by("-pk")[MAX_TOKENS:]).delete()
    return secret


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        tokens = ApiToken.objects.select_related("user__household").filter(user__is_active=True)
        token = tokens.filter(digest=ApiToken.digest_of(key)).first()
        if token is None or token.password_stamp != token.user.get_session_auth_hash():
            raise AuthenticationFailed(_("This token is unknown or has ended."))
        return token.user, token


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "token"
    priority = 1

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
