"""Proving an address, and changing it.

A link counts only for someone who is signed in to the account that asked for it. So nobody
verifies a stranger's account by clicking on a mail that they did not expect.
"""

from datetime import timedelta

from django.core import signing
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from shop.accounts import limits
from shop.accounts.models import User, lock_account
from shop.accounts.notices import write_to
from shop.accounts.signals import address_verified
from shop.core.errors import Refusal

LINK_LIFETIME = timedelta(days=3)


def send_verification(user: User) -> None:
    if not user.is_verified:
        limits.spend_mail("address", user.email)
        _mail_link(user, user.email)


def request_new_address(user: User, email: str) -> None:
    """The caller has checked the password. Only the mailbox learns whether the address is taken."""
    email = email.lower()
    if email == user.email:
        raise ValidationError({"email": _("That is your address already.")})
    limits.LINKS.spend(str(user.pk))
    limits.spend_mail("address", email)
    if User.objects.filter(email=email).exists():
        write_to(email, _("you already have an account"), "account/mail/taken.txt")
    else:
        _mail_link(user, email)


def _mail_link(user: User, email: str) -> None:
    key = signing.dumps(email, salt=_salt(user))
    subject = _("please confirm your email address")
    write_to(email, subject, "account/mail/verify.txt", key=key, days=LINK_LIFETIME.days)


def address_in(user: User, key: str) -> str:
    try:
        email: str = signing.loads(key, salt=_salt(user), max_age=LINK_LIFETIME)
    except signing.BadSignature as error:
        message = _("This link has run out, or is for another account.")
        raise Refusal("bad_link", message) from error
    return email


@transaction.atomic
def confirm_address(user: User, key: str) -> User:
    user = lock_account(user)
    email = address_in(user, key)
    if email != user.email:
        if User.objects.filter(email=email).exists():
            raise Refusal("address_taken", _("Another account has this address now."))
        subject = _("your email address has changed")
        write_to(user.email, subject, "account/mail/address_changed.txt", email=email)
        user.email = email
    mark_verified(user)
    return user


def mark_verified(user: User) -> None:
    """The caller holds the account's lock, and has seen a secret that was mailed to its address."""
    user.verified_email = user.email
    user.save(update_fields=["email", "verified_email"])
    address_verified.send(User, user=user)


def _salt(user: User) -> str:
    """A new password or address ends every link that is still out."""
    return f"address:{user.pk}:{user.email}:{user.get_session_auth_hash()}"
