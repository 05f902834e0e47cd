"""What must be so before shoppers come. Each check looks at the shop as it is now."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from email.utils import parseaddr
from ipaddress import ip_address

from django.conf import settings
from django.core.cache import cache
from django.core.mail import send_mail
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.timesince import timesince
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from shop.accounts.models import User
from shop.catalogue.models import Product
from shop.core.current import current_shop
from shop.core.errors import Refusal
from shop.core.rates import Rate
from shop.delivery.slots import openings

BACKUP_AGE = timedelta(hours=36)
TEST_MAILS = Rate("test mails", 5)
UNREACHABLE_DOMAINS = (".localhost", ".local", ".invalid")


@dataclass(frozen=True)
class Check:
    name: str
    title: str
    passed: bool
    detail: str
    url: str = ""


def checks(request: HttpRequest) -> Iterator[Check]:
    yield _address(request)
    yield _proxy(request)
    yield _sender()
    yield _mail_server()
    yield _admin_password()
    yield _admin_address()
    yield _backup()
    yield _settings()
    yield _products()
    yield _slots()


def send_test_mail(user: User) -> None:
    """At once and not by the queue, so that the server's answer can be shown."""
    if not has_mail_server():
        raise Refusal("no_mail_server", _("Set EMAIL_URL and restart the shop first."))
    TEST_MAILS.spend(f"account {user.pk}")
    subject = _("%s: test mail") % " ".join(current_shop().name.split())
    try:
        send_mail(subject, _("Your shop can send mail."), None, [user.email])
    except (OSError, ValueError) as error:  # SMTP's errors are the first, a bad sender the second
        cache.delete(_mail_key())
        raise Refusal("mail_failed", _("The mail was not sent: %s") % error) from error
    cache.set(_mail_key(), True, timeout=None)


def has_mail_server() -> bool:
    return "filebased" not in settings.EMAIL_BACKEND


def _mail_key() -> str:
    """A test vouches only for the server, account and sender that it used."""
    names = ("EMAIL_HOST", "EMAIL_PORT", "EMAIL_HOST_USER", "DEFAULT_FROM_EMAIL")
    setup = repr([getattr(settings, name) for name in names])
    return f"test-mail-{hashlib.sha256(setup.encode()).hexdigest()}"


def _is_reachable(address: str) -> bool:
    _name, at, domain = parseaddr(address)[1].lower().rpartition("@")
    return bool(at) and "." in domain and not domain.endswith(UNREACHABLE_DOMAINS)


def _address(request: HttpRequest) -> Check:
    is_https = settings.SITE_URL.startswith("https://")
    if not is_https:
        detail = _("Put a proxy with a certificate in front, and set LARDER_URL to its address.")
    elif not request.is_secure():
        detail = _("This page did not come over HTTPS from a proxy in LARDER_TRUSTED_PROXIES.")
    else:
        detail = settings.SITE_URL
    return Check("https", _("Serve the shop over HTTPS"), is_https and request.is_secure(), detail)


def _proxy(request: HttpRequest) -> Check:
    seen = ip_address(request.META["REMOTE_ADDR"])
    is_proxy = seen.is_loopback or any(seen in network for network in settings.TRUSTED_PROXIES)
    if is_proxy:
        detail = _(
            "You appear as %s. If shoppers do too, they share one limit on signing in: have the "
            "proxy send X-Forwarded-For, and name it in LARDER_TRUSTED_PROXIES."
        )
    else:
        detail = _("You appear as %s, which should be your own address.")
    return Check(
        "proxy", _("Pass shoppers' addresses on from the proxy"), not is_proxy, detail % seen
    )


def _sender() -> Check:
    passed = _is_reachable(settings.DEFAULT_FROM_EMAIL)
    detail = _("It is from %s.") if passed else _("It is from %s. Set LARDER_FROM_EMAIL.")
    title = _("Send mail from your own address")
    return Check("sender", title, passed, detail % settings.DEFAULT_FROM_EMAIL)


def _mail_server() -> Check:
    passed = has_mail_server() and cache.get(_mail_key(), False)
    if not has_mail_server():
        detail = _("Until EMAIL_URL is set, mail stays in the data folder and reaches nobody.")
    elif passed:
        detail = _("%s accepted a test mail.") % settings.EMAIL_HOST
    else:
        detail = _("No test mail has gone through %s yet.") % settings.EMAIL_HOST
    return Check("mail", _("Connect a mail server, and test it"), passed, detail)


def _admins() -> list[User]:
    return list(User.objects.filter(is_superuser=True, is_active=True).order_by("pk"))


def _admin_password() -> Check:
    title = _("Change the generated password")
    if settings.ADMIN_PASSWORD_FILE.exists():
        generated = settings.ADMIN_PASSWORD_FILE.read_text()
        for admin in _admins():
            if admin.check_password(generated):
                detail = _("%s still has the one that is printed at each start.") % admin.email
                url = reverse("admin:auth_user_password_change", args=[admin.pk])
                return Check("password", title, False, detail, url)
    return Check("password", title, True, _("No administrator has it."))


def _admin_address() -> Check:
    title = _("Give administrators real addresses")
    for admin in _admins():
        if not _is_reachable(admin.email):
            detail = _("No link to reset a password can reach %s.") % admin.email
            url = reverse("admin:accounts_user_change", args=[admin.pk])
            return Check("admin", title, False, detail, url)
    return Check("admin", title, True, _("Each can reset a forgotten password by mail."))


def _backup() -> Check:
    taken_at = import_string(settings.LATEST_BACKUP)(settings.BACKUP_DIR)
    passed = taken_at is not None and timezone.now() - taken_at < BACKUP_AGE
    if passed:
        detail = _("The latest is %s old. Keep a copy on another machine.") % timesince(taken_at)
    elif taken_at:
        detail = _("The latest is %s old. The log says if one failed.") % timesince(taken_at)
    elif settings.DATABASE_URL:
        detail = _("An external database gets no nightly one. Run “larder backup” every day.")
    else:
        detail = _("The first is taken tonight, or now by “larder backup”.")
    return Check("backup", _("Have a recent backup"), passed, detail)


def _settings() -> Check:
    shop = current_shop()
    return Check(
        "settings",
        _("Review the shop's settings"),
        shop.reviewed_at is not None,
        f"{shop.name} · {shop.currency} · {shop.time_zone}",
        reverse("admin:core_shop_changelist"),
    )


def _products() -> Check:
    count = Product.objects.filter(on_sale=True).count()
    detail = ngettext("%d is on sale.", "%d are on sale.", count) % count
    url = reverse("admin:catalogue_product_changelist")
    return Check("products", _("Put products on sale"), count > 0, detail, url)


def _slots() -> Check:
    count = sum(opening.places_left > 0 for opening in openings(timezone.now()))
    detail = ngettext("%d can be booked now.", "%d can be booked now.", count) % count
    url = reverse("admin:delivery_slotpattern_changelist")
    return Check("slots", _("Open delivery or collection slots"), count > 0, detail, url)
