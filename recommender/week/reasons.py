"""Why something is suggested. Each reason states only what the household's orders show."""

from datetime import date

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from recommender.household import HouseholdFit

# Two purchases make a gap, but not yet a habit.
HABIT = 3
# A habit has lapsed once so many of its usual gaps have passed.
LAPSED = 3
DAYS_A_MONTH = 30


def habit(fit: HouseholdFit, entry: int, today: int) -> str:
    times = int(fit.times_bought[entry])
    if not times:
        return _("Popular with other households")
    last, gap = int(fit.last_days[entry]), int(fit.usual_gaps[entry])
    words = {"day": _day(last, today), "times": times}
    if times >= HABIT and today - last < LAPSED * gap:
        words["often"] = how_often(gap)
        return _("You buy this about %(often)s; last on %(day)s") % words
    if times == 1:
        return _("You bought this on %(day)s") % words
    return (
        ngettext(
            "Bought %(times)d time; last on %(day)s",
            "Bought %(times)d times; last on %(day)s",
            times,
        )
        % words
    )


def low(fit: HouseholdFit, entry: int, today: int) -> str:
    """The stock is shared by the whole type, and so is the last purchase."""
    of_type = fit.product_type_ids == fit.product_type_ids[entry]
    return _("Last stocked up on %s") % _day(int(fit.last_days[of_type].max()), today)


def how_often(days: float) -> str:
    if days < 5.5:
        count = max(1, round(days))
        return ngettext("every day", "every %(count)d days", count) % {"count": count}
    if days < 2 * DAYS_A_MONTH:
        count = round(days / 7)
        return ngettext("every week", "every %(count)d weeks", count) % {"count": count}
    count = round(days / DAYS_A_MONTH)
    return ngettext("every month", "every %(count)d months", count) % {"count": count}


def _day(ordinal: int, today: int) -> str:
    recent = today - ordinal < 300
    text = date_format(date.fromordinal(ordinal), _("j M") if recent else _("j M Y"))
    return text.replace(" ", "\N{NO-BREAK SPACE}", 1)
