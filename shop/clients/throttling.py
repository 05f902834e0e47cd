from typing import TYPE_CHECKING

from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from shop.core.rates import Rate, caller_of

if TYPE_CHECKING:  # that module imports this one
    from rest_framework.views import APIView

CALLS = Rate("calls", 12_000)
# Long lists and large quotes cost the most, and need no account.
LARGE_GUEST_CALLS = Rate("large calls", 1_800)
LARGE_BODY_BYTES = 1_000


class Throttle(BaseThrottle):
    """A call counts toward one rate, so that it costs one query."""

    def allow_request(self, request: Request, view: "APIView") -> bool:
        size = request.META.get("CONTENT_LENGTH") or ""
        large = size.isdecimal() and int(size) > LARGE_BODY_BYTES
        rate = LARGE_GUEST_CALLS if large and not request.user.is_authenticated else CALLS
        rate.spend(caller_of(request))
        return True
