import secrets
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.dispatch import receiver
from django.utils.translation import gettext as _

from shop.accounts import limits
from shop.accounts.models import Household, User, lock_account
from shop.accounts.notices import write_to
from shop.accounts.signals import password_changed
from shop.accounts.verification import mark_verified
from shop.core.errors import Refusal
from shop.core.locks import lock_one
from shop.members.membership import tell_members
from shop.members.merging import absorb, lock_households, merge_carts
from shop.members.models import Invitation

LIFETIME = timedelta(days=7)
# Open invitations count too.
MAX_MEMBERS = 8


def invite(user: User, email: str, now: datetime) -> Invitation:
    """Inviting an address again replaces its link. Nothing says whether it has an account."""
    email = email.lower()
    if not user.is_verified:
        raise Refusal("unverified", _("Please confirm your own email address first."))
    limits.INVITATIONS.spend(str(user.pk))
    limits.spend_mail("invitation", email)
    with transaction.atomic():
        household = lock_one(Household.objects.all(), lock_account(user).household_id)
        if household.members.filter(email=email).exists():
            raise Refusal("already_member", _("%s is in your household already.") % email)
        invitations = Invitation.objects.filter(household=household)
        invitations.filter(email=email).withdraw()
        if household.members.count() + invitations.open_at(now).count() >= MAX_MEMBERS:
            message = _("A household has room for %d people, counting those invited.")
            raise Refusal("household_full", message % MAX_MEMBERS)
        key = secrets.token_urlsafe(32)
        context = {"inviter": user.email, "key": key, "days": LIFETIME.days}
        subject = _("an invitation to shop together")
        mail = write_to(email, subject, "members/mail/invitation.txt", **context)
        return invitations.create(
            household=household,
            email=email,
            invited_by=user,
            digest=Invitation.digest_of(key),
            mail_id=mail.pk,
            expires_at=now + LIFETIME,
        )


@transaction.atomic
def revoke(invitation: Invitation) -> None:
    lock_one(Household.objects.all(), invitation.household_id)
    Invitation.objects.filter(pk=invitation.pk).withdraw()


@receiver(password_changed)
def withdraw_invitations(user: User, **kwargs: Any) -> None:
    """Whoever had the old password may have invited themselves."""
    Invitation.objects.filter(invited_by=user).withdraw()


def find_invitation(key: str, now: datetime) -> Invitation:
    matching = Invitation.objects.open_at(now).filter(digest=Invitation.digest_of(key))
    if invitation := matching.select_related("invited_by").first():
        return invitation
    raise Refusal("bad_link", _("This invitation has run out, was withdrawn or has been used."))


@transaction.atomic
def accept(user: User, key: str, now: datetime) -> User:
    """Everything in the account's own household comes along."""
    user, invitation = lock_account(user), find_invitation(key, now)
    if invitation.email != user.email:
        raise Refusal("wrong_account", _("This invitation is for another email address."))
    own, shared = lock_households(user.household_id, invitation.household_id)
    find_invitation(key, now).delete()  # it may have gone while this waited for the locks
    if own.members.count() > 1:
        raise Refusal("already_sharing", _("Please leave your present household first."))

    if shared.members.count() == 1:
        # What the host bought alone stays theirs too.
        shared.orders.filter(brought_by=None).update(brought_by=invitation.invited_by)
    tell_members(shared, _("%s has joined your household") % user.email, "joined", user)
    Invitation.objects.filter(household=own).withdraw()
    # The joiner's history must not be suggested to others on an opt-in that was not theirs.
    shared.sensitive_opt_ins = sorted({*shared.sensitive_opt_ins} & {*own.sensitive_opt_ins})
    shared.save(update_fields=["sensitive_opt_ins"])
    merge_carts(own, shared)
    absorb(own, shared, user)
    user.move_to(shared)
    mark_verified(user)
    return user
