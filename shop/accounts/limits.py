"""How often each thing may be tried. Spend outside any transaction, which could undo the count."""

import hashlib
from datetime import timedelta

from shop.core.rates import Rate

HOUR, DAY = timedelta(hours=1), timedelta(days=1)

# For one client.
SIGN_UPS = Rate("sign-ups", 60, HOUR)
RESETS = Rate("resets", 30, HOUR)
# For one account.
PASSWORD_CHECKS = Rate("password checks", 10, timedelta(minutes=10))
LINKS = Rate("address links", 10, HOUR)
INVITATIONS = Rate("invitations", 20, DAY)
DOWNLOADS = Rate("downloads", 10, HOUR)


def spend_mail(kind: str, email: str) -> None:
    """So that nobody can flood a mailbox. It counts whether or not the address has an account."""
    Rate(f"{kind} mail", 5, HOUR).spend(hashlib.sha256(email.encode()).hexdigest())
