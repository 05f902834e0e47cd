"""Leaving a shared household. Members share their shopping, and never each other's accounts."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from shop.accounts.evidence import record_evidence
from shop.accounts.models import Household, User, lock_account
from shop.accounts.notices import write_to
from shop.core.errors import Refusal
from shop.core.locks import lock
from shop.members.merging import lock_households, take_on_precautions
from shop.members.models import DepartedOrder, Invitation
from shop.orders.models import OPEN
from shop.orders.notices import recipients


def members_of(household: Household) -> QuerySet[User]:
    """The first has been there longest, and is its host: only they can remove another."""
    return household.members.order_by("member_since", "pk")


@transaction.atomic
def leave(user: User) -> Household:
    """Returns the account's new household."""
    user = lock_account(user)
    [shared] = lock_households(user.household_id)
    if shared.members.count() == 1:
        raise Refusal("only_member", _("You are the only one in your household."))
    return _move_out(user, shared)


@transaction.atomic
def remove(member: User, by: User) -> None:
    """Anyone can remove themselves."""
    if member == by:
        leave(member)
        return
    member = lock_account(member)
    [shared] = lock_households(member.household_id)
    if members_of(shared)[0] != by:
        raise Refusal("not_host", _("Only the household's host can remove another member."))
    _move_out(member, shared)
    subject = _("you now have a household of your own")
    write_to(member.email, subject, "members/mail/removed.txt", host=by.email)


def tell_members(household: Household, subject: str, event: str, member: User) -> None:
    for email in recipients(household.pk):
        write_to(email, subject, f"members/mail/{event}.txt", member=member.email)


def _move_out(user: User, shared: Household) -> Household:
    own = Household.objects.create(personalised=shared.personalised)
    take_on_precautions(own, shared)
    user.move_to(own)
    Invitation.objects.filter(invited_by=user).withdraw()
    _move_aliases(user, shared, own)
    _move_orders(user, shared, own)
    tell_members(shared, _("%s has left your household") % user.email, "left", user)
    return own


def _move_aliases(user: User, shared: Household, own: Household) -> None:
    """With the name, if the shared household had it from one of them."""
    brought = shared.aliases.filter(brought_by=user)
    named_after_them = shared.name and brought.filter(name=shared.name).exists()
    brought.update(merged_into=own)
    if named_after_them:
        successor = shared.aliases.exclude(name="").order_by("pk").first()
        own.name, shared.name = shared.name, successor.name if successor else ""
        Household.objects.bulk_update([own, shared], ["name"])


def _move_orders(user: User, shared: Household, own: Household) -> None:
    brought = shared.orders.filter(brought_by=user)
    lock(brought.only("pk", "household"))
    # An open order is on its way to the shared home, and may belong to its standing order.
    brought.filter(status__in=OPEN).update(brought_by=None)
    numbers = brought.values_list("number", flat=True)
    departed = [DepartedOrder(household=shared, number=number) for number in numbers]
    DepartedOrder.objects.bulk_create(departed, ignore_conflicts=True)
    if brought.update(household=own):
        record_evidence([shared.pk, own.pk])
