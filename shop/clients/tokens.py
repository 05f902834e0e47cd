"""Issuing and ending the bearer tokens of API clients."""

import secrets
from collections.abc import Collection
from datetime import datetime

from allauth.account.adapter import get_adapter
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from shop.accounts.models import User
from shop.clients.models import ApiToken
from shop.clients.scopes import SHOPPER_SCOPES, STAFF_SCOPES, Scope
from shop.core.errors import Refusal, TooFast
from shop.core.rates import Rate, caller_of

MAX_TOKENS = 50
# Lets secret scanners recognise a token that has leaked.
PREFIX = "larder_"
# Right or wrong, each costs a hash. django-allauth limits the wrong ones further.
SIGN_INS = Rate("sign-ins", 120)
LOCKOUT_SECONDS = 300


class WrongPassword(Refusal):
    pass


def scopes_open_to(user: User) -> tuple[Scope, ...]:
    return SHOPPER_SCOPES + STAFF_SCOPES if user.is_staff else SHOPPER_SCOPES


def tokens_of(user: User) -> QuerySet[ApiToken]:
    """Those that still work."""
    unexpired = Q(expires_at=None) | Q(expires_at__gt=timezone.now())
    return user.api_tokens.filter(unexpired, password_stamp=user.get_session_auth_hash())


def check_password(request: HttpRequest, email: str, password: str) -> User:
    """Every new token takes the password, so a stolen token or session cannot make another."""
    SIGN_INS.spend(caller_of(request))
    try:
        user = get_adapter().authenticate(request, email=email, password=password)
    except ValidationError as error:
        raise TooFast(error.messages[0], LOCKOUT_SECONDS) from error
    if not (isinstance(user, User) and user.is_active):
        raise WrongPassword("wrong_password", _("The email address or the password is wrong."))
    return user


@transaction.atomic
def issue_token(
    user: User,
    scopes: Collection[str] = SHOPPER_SCOPES,
    name: str = "",
    expires_at: datetime | None = None,
) -> tuple[ApiToken, str]:
    """The token and its secret. Past the limit, the account's longest idle token ends."""
    if not set(scopes) <= set(scopes_open_to(user)):
        raise Refusal("not_staff", _("Only staff can have a staff scope."))
    if expires_at is not None and expires_at <= timezone.now():
        raise Refusal("already_expired", _("The token must end in the future."))
    kept = tokens_of(user).order_by(Coalesce(F("last_used_at"), F("created_at")).desc())
    user.api_tokens.exclude(pk__in=kept[: MAX_TOKENS - 1]).delete()
    secret = PREFIX + secrets.token_urlsafe(32)
    token = user.api_tokens.create(
        name=name,
        scopes=[scope for scope in Scope.values if scope in scopes],
        digest=ApiToken.digest_of(secret),
        password_stamp=user.get_session_auth_hash(),
        expires_at=expires_at,
    )
    return token, secret
