"""Who may do which job: staff accounts that hold its permission."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from rest_framework.permissions import BasePermission

from shop.accounts.models import User

PICK = "orders.pick_order"
HAND_OVER = "orders.hand_over_order"
REFUND = "payments.refund_order"
TAKINGS = "payments.view_takings"
# Those who need to see the day's orders.
ORDER_JOBS = (PICK, HAND_OVER, REFUND)

View = Callable[..., HttpResponse]


def may(request: HttpRequest, *jobs: str) -> bool:
    """Whether the user may do any of them."""
    return request.user.is_staff and any(map(request.user.has_perm, jobs))


def staff_of(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


def staff_page(*jobs: str) -> Callable[[View], View]:
    def guard(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
            if not may(request, *jobs):
                raise PermissionDenied
            return view(request, **arguments)

        return never_cache(login_required(guarded))

    return guard


def staff_endpoint(*jobs: str) -> list[type[BasePermission]]:
    """For a view's `permission_classes`."""

    class HasJob(BasePermission):
        def has_permission(self, request: HttpRequest, view: object) -> bool:
            return may(request, *jobs)

    return [HasJob]
