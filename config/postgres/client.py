"""Reaching the shop's database, embedded or not, from outside Django's pool."""

import os
import subprocess
from datetime import UTC, datetime
from pathlib import Path

import psycopg
from django.db import connection
from psycopg.conninfo import make_conninfo

from config.errors import StartError, first_line
from config.files import writing_privately
from config.postgres.account import Account
from config.postgres.binaries import find_binaries

DUMPS_KEPT = 5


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


def dump(folder: Path) -> Path:
    """Dump the database into a private file, and delete all but the latest dumps."""
    with connect() as database:
        binaries = find_binaries(Account.current(), database.info.server_version // 10_000)
    parameters = libpq_parameters()
    password = parameters.pop("password", None)  # anyone can read a command line
    path = folder / f"{datetime.now(UTC):%Y-%m-%dT%H%M%S.%fZ}.dump"
    with writing_privately(path) as file:
        result = subprocess.run(
            [binaries / "pg_dump", "--format=custom", "--no-password", make_conninfo(**parameters)],
            env=os.environ | ({"PGPASSWORD": password} if password else {}),
            stdout=file,
            stderr=subprocess.PIPE,
            text=True,
        )
        if result.returncode:
            raise StartError(f"Not migrating, as the dump failed: {first_line(result.stderr)}")
    for old in sorted(folder.glob("*Z.dump"))[:-DUMPS_KEPT]:
        old.unlink()
    return path
