"""Deleting an account. Only what the books need stays, under a household that names nobody."""

from datetime import datetime

from django.apps import apps
from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import Model, Q, Sum
from django.utils.translation import gettext as _

from shop.accounts.evidence import HISTORY
from shop.accounts.models import Household, User, lock_account
from shop.core.background import send_on_commit
from shop.core.current import current_shop
from shop.core.errors import Refusal
from shop.core.locks import lock
from shop.core.models import Revision
from shop.mail.models import Mail
from shop.members.membership import leave
from shop.members.merging import lock_households
from shop.members.models import Invitation
from shop.orders.models import OPEN, Status
from shop.payments.bills import unpaid_orders
from shop.payments.models import Payment, Refund
from shop.privacy.tasks import forget_sessions
from shop.privacy.tombstones import mark_deleted
from shop.promotions.models import Change
from shop.standing import schedule


@transaction.atomic
def delete_account(user: User, now: datetime) -> None:
    """A member of a shared household first leaves it, with the orders that they brought."""
    Revision.objects.hold(HISTORY)  # an import under way could bring them back
    _require_another_admin(user)
    user = lock_account(user)
    [household] = lock_households(user.household_id)
    if household.members.count() > 1:
        household = leave(user)
    Invitation.objects.filter(Q(invited_by=user) | Q(email=user.email)).withdraw()
    nobody = _keep_the_books(household, now)
    Mail.objects.filter(recipient=user.email).delete()
    _blank_log(user)
    # An address that the account never proved may be someone else's.
    _strike_out(household, now, user.verified_email)
    send_on_commit(forget_sessions, user.pk)
    has_worked_here = _has_worked_here(user)
    if has_worked_here or user.is_staff or user.is_verified:
        Change.objects.filter(by=user.email).update(by=_blank_address(nobody))
    if has_worked_here:
        _retire(user, nobody)
    else:
        user.delete()
    household.delete()  # whatever else points at it goes by cascade


@transaction.atomic
def delete_household(household: Household, now: datetime) -> None:
    """For one with no account, such as an imported customer who asks to be forgotten."""
    Revision.objects.hold(HISTORY)
    [household] = lock_households(household.pk)
    if household.members.exists() or household.merged_into_id or household.erased:
        message = _("%s has an account, or was deleted already.") % household.reference
        raise Refusal("not_unclaimed", message)
    _keep_the_books(household, now)
    _strike_out(household, now)
    household.delete()


def obstacle(household: Household) -> Refusal | None:
    """Why the shop still needs to know who this is, if it does."""
    if order := household.orders.filter(status__in=OPEN).first():
        message = _("Order %s is still open. Cancel it, or wait until you have had it.")
        return Refusal("order_open", message % order.number)
    if order := unpaid_orders().filter(household=household).first():
        message = _("Order %s has not been paid in full. Please settle it with the shop first.")
        return Refusal("order_unpaid", message % order.number)
    return None


def _require_another_admin(user: User) -> None:
    if user.is_superuser:
        admins = User.objects.filter(is_superuser=True, is_staff=True, is_active=True)
        if lock(admins) == [user]:
            raise Refusal("last_admin", _("This is the shop's only administrator."))


def _keep_the_books(household: Household, now: datetime) -> Household:
    if refusal := obstacle(household):
        raise refusal
    if standing := schedule.standing_of(household):
        schedule.end(standing, now)
    # The sum of all revisions must only rise: it tells the shop-wide fit that it is stale.
    absorbed = household.aliases.aggregate(total=Sum("revision", default=0))["total"]
    revision = household.revision + absorbed + 1
    nobody = Household.objects.create(erased=True, personalised=False, revision=revision)
    household.orders.filter(status=Status.IMPORTED).delete()
    Payment.objects.filter(order__household=household).update(reference="")
    Refund.objects.filter(order__household=household).update(reason="")
    texts = dict.fromkeys(["address", "postcode", "note", "failure", "checkout_key"], "")
    household.orders.update(household=nobody, brought_by=None, never_substitute=[], **texts)
    return nobody


def _strike_out(household: Household, now: datetime, verified_email: str = "") -> None:
    """Take its names out of the admin's log, and out of every later import."""
    names = [verified_email]
    for each in (household, *household.aliases.all()):
        _blank_log(each)
        names += [each.reference, each.email]
    mark_deleted(names, current_shop().day_of(now))


def _blank_log(subject: Model) -> None:
    kind = ContentType.objects.get_for_model(subject)
    entries = LogEntry.objects.filter(content_type=kind, object_id=str(subject.pk))
    entries.update(object_repr="deleted")


def _has_worked_here(user: User) -> bool:
    relations = (each.rsplit(".", 1) for each in settings.STAFF_RECORDS)
    return any(
        apps.get_model(label)._default_manager.filter(**{field: user}).exists()
        for label, field in relations
    )


def _retire(user: User, nobody: Household) -> None:
    """Records of their work need a row to point at, so a blank one stays."""
    for label, path, owner, *_columns in settings.PERSONAL_DATA.values():
        if owner == "account" and path != "pk":
            apps.get_model(label)._default_manager.filter(**{path: user.pk}).delete()
    user.groups.clear()
    user.user_permissions.clear()
    blank = User(pk=user.pk, email=_blank_address(nobody))
    blank.household, blank.is_active = nobody, False
    blank.set_unusable_password()
    blank.save()


def _blank_address(nobody: Household) -> str:
    return f"deleted-{nobody.reference}@shop.invalid".lower()
