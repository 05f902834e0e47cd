"""Shoppers who were shown a promotion or added its products: recent rows, and older totals."""

from datetime import date, timedelta

from django.db import connection
from django.db.models import Count, F, Q, Sum

from recommender.results.models import DayCount, Encounter

KEPT = timedelta(days=3 * 366)
MAX_ENCOUNTERS = 2_000_000

# One statement, so that an encounter is always in exactly one of the tables.
_ROLL_UP = """
    WITH gone AS (DELETE FROM results_encounter WHERE day <= %s RETURNING *)
    INSERT INTO results_daycount AS old (promotion_id, day, shown, added, added_after_shown)
    SELECT promotion_id, day, count(first_shown_at), count(last_added_at),
        count(*) FILTER (WHERE last_added_at > first_shown_at)
    FROM gone GROUP BY 1, 2
    ON CONFLICT (promotion_id, day) DO UPDATE
    SET shown = old.shown + excluded.shown,
        added = old.added + excluded.added,
        added_after_shown = old.added_after_shown + excluded.added_after_shown
"""


def roll_up(today: date) -> None:
    """Yesterday's rows stay, as some of its events may still be on their way."""
    is_full = Encounter.objects.count() > MAX_ENCOUNTERS
    with connection.cursor() as cursor:
        cursor.execute(_ROLL_UP, [today if is_full else today - timedelta(days=2)])
    DayCount.objects.filter(day__lt=today - KEPT).delete()
    Encounter.objects.filter(household__personalised=False).delete()


def counts_by(column: str, condition: Q) -> list[tuple[object, int, int, int]]:
    """(the column, shown, added, added after shown). A value may have two rows, which add up."""
    recent = Encounter.objects.filter(condition).values_list(column)
    older = DayCount.objects.filter(condition).values_list(column)
    after = Q(last_added_at__gt=F("first_shown_at"))
    return list(
        recent.annotate(
            seen=Count("first_shown_at"), put=Count("last_added_at"), both=Count("pk", filter=after)
        ).union(
            older.annotate(seen=Sum("shown"), put=Sum("added"), both=Sum("added_after_shown")),
            all=True,
        )
    )
