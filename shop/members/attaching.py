"""Imported history reaches an account through a verified address, or through staff.

No cart is touched: history has none, and an import, which holds households, may not lock one.
"""

from collections.abc import Collection
from typing import Any

from django.contrib.admin.models import CHANGE, LogEntry
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext as _

from shop.accounts.models import PRESENT, Household, User, lock_account
from shop.accounts.signals import account_reclaimed, address_verified
from shop.core.errors import Refusal
from shop.core.locks import lock
from shop.members.merging import absorb, lock_households
from shop.standing import schedule
from shop.standing.notices import tell


def unclaimed() -> QuerySet[Household]:
    return Household.objects.filter(PRESENT, members=None)


def lock_with_claimants(households: QuerySet[Household], emails: Collection[str]) -> None:
    """For an import: its households, and those that they may join by their addresses or these."""
    claimants = _verified().filter(Q(email__in=emails) | Q(email__in=households.values("email")))
    homes = Household.objects.filter(pk__in=claimants.values("household"))
    lock((households | homes).only("pk"))


@transaction.atomic
def attach_verified(household_ids: Collection[int]) -> int:
    """After an import: attach those whose address an account has verified. Returns how many."""
    waiting = unclaimed().filter(pk__in=household_ids)
    owners = _verified().filter(email__in=waiting.values("email"))
    return sum(_attach_by_address(owner) for owner in owners.order_by("pk"))


@transaction.atomic
def attach_by_hand(household: Household, email: str, by: User) -> None:
    user = User.objects.filter(email=email.lower()).first()
    if user is None:
        raise Refusal("no_account", _("No account has the address %s.") % email)
    if not _attach([household.pk], lock_account(user)):
        message = _("%s has an account already, or was deleted.") % household.reference
        raise Refusal("not_unclaimed", message)
    note = f"Attached the history of household {household.pk} to account {user.pk}."
    for subject in (household, user):
        LogEntry.objects.log_actions(by.pk, [subject], CHANGE, note)


@receiver(address_verified)
def attach_on_verifying(user: User, **kwargs: Any) -> None:
    _attach_by_address(user)


@receiver(account_reclaimed)
def halt_standing_order(user: User, household: Household, **kwargs: Any) -> None:
    """A squatter's would go on delivering to them, chosen by the true owner's history."""
    lock_households(household.pk)
    standing = schedule.standing_of(household)
    if standing is None:
        return
    if not household.members.exists():
        schedule.end(standing, timezone.now())
    elif standing.is_active and user.household_id == household.pk:
        reason = _("Your password was reset before your address was confirmed.")
        schedule.pause(standing, timezone.now(), reason)
        tell(standing, "paused", reason=reason)


def _verified() -> QuerySet[User]:
    return User.objects.filter(verified_email=F("email"), is_active=True)


def _attach_by_address(user: User) -> int:
    waiting = list(unclaimed().filter(email=user.email).values_list("pk", flat=True))
    return _attach(waiting, user) if waiting else 0


def _attach(household_ids: Collection[int], user: User) -> int:
    lock(Household.objects.filter(pk__in=[*household_ids, user.household_id]).only("pk"))
    # While this waited for the locks, any of them may have been claimed, left or deleted.
    target = Household.objects.filter(pk=user.household_id, members=user).first()
    if target is None:
        return 0
    sources = unclaimed().filter(pk__in=household_ids).order_by("pk")
    for source in sources:
        absorb(source, target, user)
    return len(sources)
