"""Row locks. Every transaction takes them in this order, so that none can deadlock:

revision, account, cart, household, order, slot, product, promotion; within a table, by primary key.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.db import connection
from django.db.models import Model, QuerySet

M = TypeVar("M", bound=Model)


def lock(rows: QuerySet[M]) -> list[M]:
    """The rows as they are now, held until the transaction ends."""
    return list(locking(rows))


def locking(rows: QuerySet[M]) -> QuerySet[M]:
    # NO KEY leaves others free to insert rows that merely refer to these.
    return rows.order_by("pk").select_for_update(of=["self"], no_key=True)


def lock_one(rows: QuerySet[M], pk: object) -> M:
    [row] = lock(rows.filter(pk=pk))
    return row


@contextmanager
def sole_turn(job: str) -> Iterator[bool]:
    """Whether no other process is doing this job. A process that dies gives up its turn."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(hashtext(%s))", [job])
        [is_ours] = cursor.fetchone()
        try:
            yield is_ours
        finally:
            if is_ours:
                cursor.execute("SELECT pg_advisory_unlock(hashtext(%s))", [job])
