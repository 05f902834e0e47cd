"""An import is one transaction, so its progress is written by a second connection."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from django.db import DEFAULT_DB_ALIAS, connections

from shop.uploads.models import Progress, Upload


@contextmanager
def attempt(upload: Upload) -> Iterator[Callable[[float], None]]:
    """Counts the attempt in a way that outlasts a crash, and gives a `Job.progress`."""
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as aside:
        shown = 0

        def write(assignments: str, *values: int) -> None:
            statement = f"UPDATE {Progress._meta.db_table} SET {assignments} WHERE upload_id = %s"
            with aside.cursor() as cursor:
                cursor.execute(statement, [*values, upload.pk])

        def advance(share: float) -> None:
            nonlocal shown
            if (percent := int(100 * share)) > shown:
                shown = percent
                write("percent = %s", percent)

        write("percent = 1, attempts = attempts + 1")
        yield advance
