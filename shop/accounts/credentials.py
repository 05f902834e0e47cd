"""Passwords. A new one ends every other session, and every token."""

from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from shop.accounts import limits
from shop.accounts.models import Household, User, lock_account
from shop.accounts.notices import write_to
from shop.accounts.signals import account_reclaimed, password_changed
from shop.accounts.verification import mark_verified
from shop.core.errors import Refusal


class ResetTokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: User, timestamp: int) -> str:
        """A squatter must not spoil the owner's link by signing in, or changing the password."""
        if user.is_verified:
            return super()._make_hash_value(user, timestamp)
        return f"unverified:{user.pk}:{user.email}:{user.verified_email}:{timestamp}"


reset_tokens = ResetTokens()


def require_password(user: User, password: str) -> None:
    """Before anything that a borrowed browser or a stolen token must not be enough for."""
    limits.PASSWORD_CHECKS.spend(str(user.pk))
    if not user.check_password(password):
        raise ValidationError({"password": _("That is not your password.")})


@transaction.atomic
def change_password(user: User, new_password: str) -> None:
    require_strong("new_password", new_password, user)
    user.set_password(new_password)
    user.save(update_fields=["password"])
    password_changed.send(User, user=user)
    if user.is_verified:
        write_to(user.email, _("your password has changed"), "account/mail/password_changed.txt")


def request_reset(client: str, email: str) -> None:
    """It answers alike whether or not the address has an account."""
    email = email.lower()
    limits.RESETS.spend(client)
    limits.spend_mail("reset", email)
    if user := User.objects.filter(email=email, is_active=True).first():
        key = f"{user.pk}-{reset_tokens.make_token(user)}"
        write_to(email, _("choose a new password"), "account/mail/reset.txt", key=key)


def account_to_reset(key: str) -> User:
    pk, _dash, token = key[:100].partition("-")
    user = User.objects.filter(pk=pk, is_active=True).first() if pk.isdecimal() else None
    return _require_token(user, token)


def reset_password(client: str, key: str, new_password: str, *, start_afresh: bool = False) -> User:
    """The link proves the address, so this is also how its owner takes it back from a squatter.

    `start_afresh` leaves behind whatever was done in an account that was never verified.
    """
    limits.RESETS.spend(client)
    with transaction.atomic():
        user = _require_token(lock_account(account_to_reset(key)), key.partition("-")[2])
        change_password(user, new_password)
        if not user.is_verified:
            household = user.household
            if start_afresh:
                user.move_to(Household.objects.create())
            account_reclaimed.send(User, user=user, household=household)
            mark_verified(user)
    return user


def _require_token(user: User | None, token: str) -> User:
    if user is None or not reset_tokens.check_token(user, token):
        raise Refusal("bad_link", _("This link has run out, or has been used."))
    return user


def require_strong(field: str, password: str, user: User) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise ValidationError({field: error}) from error
