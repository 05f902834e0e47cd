"""When the database's schema may change: a new one by any command, an old one after a dump."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import psycopg
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models.signals import pre_migrate

from config.backups.shelf import dump_name, surplus_dumps
from config.errors import StartError
from config.home import Home
from config.postgres.client import connect
from config.postgres.dumps import dump
from config.terminal import note

SCHEMA_LOCK = int.from_bytes(b"larder")
UNFINISHED = "larder_setup_unfinished"  # a table that exists only while a database is being set up

Key = tuple[str, str]  # a migration's app and name


def require_current() -> None:
    with _locked_schema() as pending:
        if pending:
            raise StartError(
                "The database is older than this version of Larder. Run `larder migrate` first."
            )


def upgrade(home: Home) -> None:
    with migrating(home) as pending:
        if pending:
            call_command("migrate", verbosity=0)


@contextmanager
def migrating(home: Home) -> Iterator[bool]:
    """Hold the lock, and dump before any migration runs. Gives whether any is pending."""
    dumped = False

    def dump_first(plan: list[Any], **_: Any) -> None:
        nonlocal dumped
        if plan and not dumped:  # the signal is sent once an app
            note(f"Migrating. The database as it was is in {_dump_into(home.dumps)}")
            dumped = True

    with _locked_schema() as pending:
        pre_migrate.connect(dump_first)
        try:
            yield pending
        finally:
            pre_migrate.disconnect(dump_first)
        with connect() as database:
            _install_queues(database)  # this version may have one more


def _dump_into(folder: Path) -> Path:
    path = folder / dump_name(datetime.now(UTC), MigrationRecorder(connection).migration_qs.count())
    try:
        dump(path)
    except (StartError, OSError) as error:
        raise StartError(f"Not migrating. {error}") from error
    for old in surplus_dumps(folder):
        old.unlink()
    return path


@contextmanager
def _locked_schema() -> Iterator[bool]:
    """Lock the schema, refuse a newer one, set up a new one. Gives whether it is out of date."""
    with connect() as database:
        database.execute("SELECT pg_advisory_lock(%s)", [SCHEMA_LOCK])
        loader = MigrationLoader(connection)
        _refuse_newer(loader)
        if not loader.applied_migrations or UNFINISHED in connection.introspection.table_names():
            _set_up(database)
            yield False
        else:
            yield bool(missing_migrations(loader, set(loader.applied_migrations)))


def missing_migrations(loader: MigrationLoader, applied: set[Key]) -> set[Key]:
    return set(loader.graph.nodes) - applied


def unknown_migrations(loader: MigrationLoader, applied: set[Key]) -> set[Key]:
    squashed = {key for migration in loader.replacements.values() for key in migration.replaces}
    return applied.difference(loader.disk_migrations, squashed)


def _refuse_newer(loader: MigrationLoader) -> None:
    if unknown := unknown_migrations(loader, set(loader.applied_migrations)):
        raise StartError(
            f"The database comes from a newer version of Larder (it has the migration "
            f"{'.'.join(min(unknown))}). Upgrade Larder, or restore a dump."
        )


def _set_up(database: psycopg.Connection) -> None:
    note("Setting up the database")
    database.execute(f"CREATE TABLE IF NOT EXISTS {UNFINISHED} ()")
    _install_queues(database)
    call_command("migrate", verbosity=0)
    database.execute(f"DROP TABLE {UNFINISHED}")


def _install_queues(database: psycopg.Connection) -> None:
    from config import broker  # slow to load, and most commands can do without

    broker.install(database)
