"""New accounts.

A shop that can send mail makes one only from a mailed link. So its answer to a stranger is the same
for every address, and no order is ever mailed to one that somebody merely typed. A shop that cannot
must let people in at once, and so has to say when an address is taken.
"""

from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.core import signing
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from shop.accounts import limits
from shop.accounts.credentials import require_strong
from shop.accounts.models import User
from shop.accounts.notices import write_to
from shop.accounts.verification import mark_verified, send_verification
from shop.core.errors import Refusal, TooFast

LINK_LIFETIME = timedelta(hours=3)
MAX_DESTINATION = 200
_SALT = "sign-up"


def sign_up(client: str, email: str, password: str = "", destination: str = "") -> User | None:
    """None if the mailbox is told how to go on. The link then leads on to `destination`."""
    email = email.lower()
    limits.SIGN_UPS.spend(client)
    # Too many mails are never a refusal, or a stranger could keep the address's owner out.
    if settings.SIGN_UP_BY_MAIL:
        with suppress(TooFast):
            _mail_next_step(email, destination)
        return None
    message = _("This address has an account. Sign in, or reset the password.")
    with transaction.atomic():
        user = _create(email, password, taken=ValidationError({"email": message}))
        with suppress(TooFast):
            send_verification(user)
    return user


def read_link(key: str) -> tuple[str, str]:
    """Its address and destination."""
    with suppress(signing.BadSignature):
        email, destination = signing.loads(key, salt=_SALT, max_age=LINK_LIFETIME)
        if not User.objects.filter(email=email).exists():
            return email, destination
    raise _bad_link()


@transaction.atomic
def finish_sign_up(key: str, password: str) -> User:
    """Whoever reads the mail chooses the password, so nobody else can have set one in advance."""
    email, _destination = read_link(key)
    user = _create(email, password, taken=_bad_link())
    mark_verified(user)
    return user


def _mail_next_step(email: str, destination: str) -> None:
    limits.spend_mail("sign-up", email)
    if User.objects.filter(email=email).exists():
        write_to(email, _("you already have an account"), "account/mail/signed_up_already.txt")
    else:
        onward = destination if len(destination) <= MAX_DESTINATION else ""
        key = signing.dumps([email, onward], salt=_SALT)
        write_to(email, _("finish signing up"), "account/mail/sign_up.txt", key=key)


def _create(email: str, password: str, taken: Exception) -> User:
    require_strong("password", password, User(email=email))
    try:
        return User.objects.create_user(email, password)
    except IntegrityError as error:
        raise taken from error


def _bad_link() -> Refusal:
    return Refusal("bad_link", _("This link has run out, or has been used."))
