from django.utils import timezone

from shop.members import invitations
from tests.shop.accounts.letters import last_key


def invite(host, email):
    invitations.invite(host, email, timezone.now())
    return last_key(email)


def join(user, host):
    invitations.accept(user, invite(host, user.email), timezone.now())
    user.refresh_from_db()
    host.household.refresh_from_db()
    return user
