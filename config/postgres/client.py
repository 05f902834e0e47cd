"""Reaching the shop's database, embedded or not, from outside Django's pool."""

import psycopg
from django.db import connection
from psycopg.conninfo import make_conninfo

from config.errors import StartError, first_line


def libpq_parameters() -> dict[str, str]:
    known = {option.keyword.decode() for option in psycopg.pq.Conninfo.get_defaults()}
    parameters = connection.get_connection_params()
    return {name: str(value) for name, value in parameters.items() if name in known}


def connect() -> psycopg.Connection:
    """A connection of one's own. Unlike the pool, it fails at once and says why."""
    try:
        return psycopg.connect(make_conninfo(**libpq_parameters()), autocommit=True)
    except psycopg.Error as error:
        raise StartError(f"Cannot reach the database: {first_line(error)}") from error


def server_version() -> int:
    with connect() as database:
        return database.info.server_version // 10_000


def has_tables() -> bool:
    with connect() as database:
        return bool(database.execute("SELECT FROM pg_tables WHERE schemaname = 'public'").rowcount)
