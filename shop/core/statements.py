"""Querysets that are compiled and planned once, for the few that every page runs.

Building and planning one takes several times as long as answering it.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from functools import cache, wraps
from typing import Any, TypeVar, TypeVarTuple

from django.db import connections
from django.db.backends.postgresql.base import ServerBindingCursor
from django.db.models import Expression, Field, Lookup, Model, QuerySet

Arguments = TypeVarTuple("Arguments")
Row = TypeVar("Row")
M = TypeVar("M", bound=Model)


def statement(build: Callable[[*Arguments], QuerySet[M, Row]]) -> Callable[[*Arguments], list[Row]]:
    """Turn a function that builds a queryset into one that gives its rows.

    `build` runs once, with placeholders. So it may only hand its arguments to lookups and
    expressions, and must read nothing that changes, such as the clock. The arguments go to the
    driver as they are: ids, not instances, and lists by the lookup `any`.
    """

    @cache
    def prepare(count: int) -> tuple[QuerySet[M, Row], Any, str, Any]:
        placeholders: Any = map(_Placeholder, range(count))
        queryset = build(*placeholders)
        compiler = queryset.query.get_compiler(queryset.db)
        sql, slots = compiler.as_sql()
        return queryset, compiler, sql, slots

    @wraps(build)
    def run(*arguments: *Arguments) -> list[Row]:
        queryset, compiler, sql, slots = prepare(len(arguments))
        values = [arguments[s.position] if isinstance(s, _Placeholder) else s for s in slots]
        # Threads share what was prepared, so each call binds copies of it.
        queryset, compiler = queryset.all(), copy(compiler)
        compiler.connection = connections[queryset.db]
        compiler.as_sql = lambda: (sql, values)
        vars(queryset.query)["get_compiler"] = lambda *_, **__: compiler
        with _preparing(compiler.connection):
            return list(queryset)

    return run


def first(rows: list[Row]) -> Row | None:
    return rows[0] if rows else None


def many_ids(ids: Iterable[int]) -> str:
    """For the lookup `any`. The driver takes ten times as long to write out a list."""
    return "{" + ",".join(map(str, ids)) + "}"


@contextmanager
def _preparing(connection: Any) -> Iterator[None]:
    """Django's `server_side_binding`, for a few queries: some others cannot be bound that way."""
    connection.ensure_connection()
    driver, features = connection.connection, connection.features
    usual = driver.cursor_factory, driver.prepare_threshold, features.uses_server_side_binding
    driver.cursor_factory, driver.prepare_threshold = ServerBindingCursor, 0
    features.uses_server_side_binding = True
    try:
        yield
    finally:
        driver.cursor_factory, driver.prepare_threshold, features.uses_server_side_binding = usual


class _Placeholder(Expression):
    def __init__(self, position: int) -> None:
        super().__init__(output_field=Field())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]


@Field.register_lookup
class AnyOf(Lookup[Any]):
    """`pk__any=[1, 2]` is `pk__in` with one parameter, however long the list."""

    lookup_name = "any"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, column_values = self.process_lhs(compiler, connection)
        array, array_values = self.process_rhs(compiler, connection)
        return f"{column} = ANY({array})", [*column_values, *array_values]
