"""Staff can look at the shop as it will be on a later day. The day is kept in their session."""

from datetime import date, datetime, timedelta

from django.http import HttpRequest
from django.utils.translation import gettext as _

from shop.core.current import current_shop
from shop.core.errors import Refusal
from shop.promotions.models import VIEW

SESSION_KEY = "preview_day"
HORIZON = timedelta(days=731)


def start_of(day: date, now: datetime) -> datetime:
    """The first moment of that day that is still to come."""
    shop = current_shop()
    if not shop.day_of(now) <= day <= shop.day_of(now) + HORIZON:
        raise Refusal("day_out_of_range", _("Choose a day from today to two years ahead."))
    return max(now, shop.days(day, day)[0])


def begin_preview(request: HttpRequest, day: date, now: datetime) -> None:
    request.session[SESSION_KEY] = start_of(day, now).isoformat()


def end_preview(request: HttpRequest) -> None:
    request.session.pop(SESSION_KEY, None)


def previewed_moment(request: HttpRequest, now: datetime) -> datetime | None:
    """It costs shoppers no query. A preview lapses with its day, or with the permission."""
    user = request.user
    if not (user.is_staff and SESSION_KEY in request.session and user.has_perm(VIEW)):
        return None
    moment, shop = datetime.fromisoformat(request.session[SESSION_KEY]), current_shop()
    return max(now, moment) if shop.day_of(now) <= shop.day_of(moment) else None
