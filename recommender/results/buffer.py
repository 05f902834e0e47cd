"""Events wait in process memory, and a thread writes them, so that no request ever does."""

import logging
import threading
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, NamedTuple

from django.db import connection
from django.dispatch import receiver

from shop.core.signals import database_closing

logger = logging.getLogger(__name__)

WAIT_SECONDS = 2
# Past this many in one wait, further events are dropped.
MAX_WAITING = 50_000

# The joins drop what was deleted, or opted out, while it waited. Sorting prevents deadlocks
# between processes, and the last condition spares a write for offers that were merely redrawn.
_ENCOUNTERS = """
    INSERT INTO results_encounter AS old
        (promotion_id, day, shopper, household_id, first_shown_at, last_added_at)
    SELECT new.promotion, new.day, new.shopper, household.id, new.shown_at, new.added_at
    FROM unnest(%s::bigint[], %s::date[], %s::bigint[], %s::timestamptz[], %s::timestamptz[])
        AS new (promotion, day, shopper, shown_at, added_at)
    JOIN promotions_promotion promotion ON promotion.id = new.promotion
    LEFT JOIN accounts_household household ON household.id = new.shopper
    WHERE new.shopper < 0 OR household.personalised
    ORDER BY 1, 2, 3
    ON CONFLICT (promotion_id, day, shopper) DO UPDATE
    SET first_shown_at = least(old.first_shown_at, excluded.first_shown_at),
        last_added_at = greatest(old.last_added_at, excluded.last_added_at)
    WHERE excluded.last_added_at IS NOT NULL
        OR excluded.first_shown_at < coalesce(old.first_shown_at, 'infinity')
"""
_PARTICIPANTS = """
    INSERT INTO results_participant AS old (trial_id, household_id, joined_at)
    SELECT new.trial, new.household, new.joined_at
    FROM unnest(%s::bigint[], %s::bigint[], %s::timestamptz[]) AS new (trial, household, joined_at)
    JOIN accounts_household household ON household.id = new.household AND household.personalised
    ORDER BY 1, 2
    ON CONFLICT (trial_id, household_id) DO UPDATE SET joined_at = excluded.joined_at
    WHERE excluded.joined_at < old.joined_at
"""


class Key(NamedTuple):
    """Of an `Encounter`."""

    promotion: int
    day: date
    shopper: int


@dataclass
class Batch:
    """Only first and last moments are kept, so batches merge alike in any order."""

    first_shown: dict[Key, datetime] = field(default_factory=dict)
    last_added: dict[Key, datetime] = field(default_factory=dict)
    # By trial and household.
    joined: dict[tuple[int, int], datetime] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.first_shown) + len(self.last_added) + len(self.joined)

    def absorb(self, later: "Batch") -> None:
        for key, moment in later.first_shown.items():
            self.first_shown.setdefault(key, moment)
        self.last_added |= later.last_added
        for pair, moment in later.joined.items():
            self.joined.setdefault(pair, moment)

    def write(self) -> None:
        keys = self.first_shown.keys() | self.last_added.keys()
        encounters = [(*key, self.first_shown.get(key), self.last_added.get(key)) for key in keys]
        participants = [(*pair, moment) for pair, moment in self.joined.items()]
        for statement, rows in ((_ENCOUNTERS, encounters), (_PARTICIPANTS, participants)):
            if rows:
                with connection.cursor() as cursor:
                    cursor.execute(statement, [list(column) for column in zip(*rows, strict=True)])


class Buffer:
    def __init__(self) -> None:
        self._lock, self._writing = threading.Lock(), threading.Lock()
        self._waiting = Batch()

    def add(self, batch: Batch) -> None:
        with self._lock:
            if batch and not self._waiting:
                self.schedule_flush()
            if len(self._waiting) < MAX_WAITING:
                self._waiting.absorb(batch)

    def flush(self) -> None:
        """One at a time, so a slow database makes a longer batch and not more threads."""
        with self._writing:
            with self._lock:
                batch, self._waiting = self._waiting, Batch()
            batch.write()

    def schedule_flush(self) -> None:
        threading.Thread(target=self._flush_soon, name="results", daemon=False).start()

    def _flush_soon(self) -> None:
        # The wait ends early when the process exits, which in turn waits for this thread.
        threading.main_thread().join(WAIT_SECONDS)
        try:
            self.flush()
        except Exception:
            logger.exception("Some offers that were shown or added could not be counted.")
        finally:
            connection.close()


buffer = Buffer()


@receiver(database_closing)
def flush_now(**kwargs: Any) -> None:
    buffer.flush()
