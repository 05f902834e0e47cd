"""Limits on how often one caller may do something. They hold across processes and machines."""

import math
from dataclasses import dataclass
from datetime import timedelta
from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import Any

from django.db import connection
from django.http import HttpRequest
from django.utils.translation import ngettext

from shop.core.errors import TooFast

# One statement under one row lock, so calls that arrive together are all counted.
_COUNT = """
    INSERT INTO core_tally AS tally (key, count, ends_at)
    VALUES (%(key)s, %(cost)s, statement_timestamp() + %(period)s)
    ON CONFLICT (key) DO UPDATE SET
        count = excluded.count
            + CASE WHEN tally.ends_at > statement_timestamp() THEN tally.count ELSE 0 END,
        ends_at = CASE WHEN tally.ends_at > statement_timestamp()
            THEN tally.ends_at ELSE excluded.ends_at END
    RETURNING count, ends_at - statement_timestamp()
"""


@dataclass(frozen=True)
class Rate:
    """At most `limit` in a period that begins with the first. A rollback undoes the counting."""

    name: str
    limit: int
    period: timedelta = timedelta(minutes=1)

    def wait(self, caller: str, cost: int = 1) -> int:
        """Count it, and give the seconds until it is allowed: 0 if it is now."""
        values: dict[str, Any] = {
            "key": f"{self.name} {caller}",
            "cost": cost,
            "period": self.period,
        }
        with connection.cursor() as cursor:
            cursor.execute(_COUNT, values)
            count, left = cursor.fetchone()
        return math.ceil(left.total_seconds()) if count > self.limit else 0

    def spend(self, caller: str, cost: int = 1) -> None:
        if seconds := self.wait(caller, cost):
            message = ngettext(
                "That was too many tries. Please wait %d second.",
                "That was too many tries. Please wait %d seconds.",
                seconds,
            )
            raise TooFast(message % seconds, seconds)


def caller_of(request: HttpRequest) -> str:
    """The account, else the client's address."""
    return f"account {request.user.pk}" if request.user.is_authenticated else client_of(request)


def client_of(request: HttpRequest) -> str:
    """The client's address, for limits that a new account must not start afresh."""
    try:
        address = ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return "unknown"
    if isinstance(address, IPv6Address):
        # One subscriber has a whole /64 to choose from.
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return str(address)
