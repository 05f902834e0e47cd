"""Writing by COPY, for files too long to make a model instance of each row."""

from collections.abc import Iterable, Sequence

from django.db import connection
from django.db.models import Model
from django.db.models.expressions import RawSQL

MANY_ROWS = 1000

Rows = Iterable[Sequence[object]]


def among(texts: Iterable[str]) -> RawSQL:
    """For an `in` lookup: one array, where the ORM would make a parameter of each."""
    return RawSQL("SELECT unnest(%s::text[])", [list(texts)])


def new_ids(model: type[Model], count: int) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT nextval((SELECT pg_get_serial_sequence(%s, 'id')::regclass))"
            " FROM generate_series(1, %s)",
            [model._meta.db_table, count],
        )
        return [pk for (pk,) in cursor.fetchall()]


def insert(model: type[Model], columns: Sequence[str], rows: Rows) -> None:
    _copy(model._meta.db_table, columns, rows)


def update(model: type[Model], columns: Sequence[str], rows: Rows) -> None:
    """Each row is an id and then the values of `columns`."""
    table = model._meta.db_table
    assignments = ", ".join(f"{name} = changes.{name}" for name in columns)
    with connection.cursor() as cursor:
        cursor.execute(
            f"CREATE TEMP TABLE changes AS SELECT id, {', '.join(columns)} FROM {table} LIMIT 0"
        )
        _copy("changes", ["id", *columns], rows)
        cursor.execute(
            f"UPDATE {table} SET {assignments} FROM changes WHERE {table}.id = changes.id"
        )
        cursor.execute("DROP TABLE changes")


def _copy(table: str, columns: Sequence[str], rows: Rows) -> None:
    with connection.cursor() as cursor:
        with cursor.copy(f"COPY {table} ({', '.join(columns)}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
        # Or the next queries are planned for the table as it was, which may have been empty.
        if cursor.rowcount >= MANY_ROWS:
            cursor.execute(f"ANALYZE {table}")
