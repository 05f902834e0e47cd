"""What the desk's pages share."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from shop.fulfilment.access import may, staff_of
from shop.promotions.history import Editor
from shop.promotions.models import Via

LIST = "admin:promotions_promotion_changelist"
FORM = "admin:promotions_promotion_change"


def require(request: HttpRequest, permission: str) -> None:
    if not may(request, permission):
        raise PermissionDenied


def editor_of(request: HttpRequest, via: Via) -> Editor:
    return Editor(staff_of(request), via)
