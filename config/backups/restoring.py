"""Putting a backup, or a dump taken before migrating, in the place of a shop."""

from pathlib import Path

import psycopg

from config.backups.saving import back_up
from config.backups.shelf import Backup
from config.database import running_database
from config.errors import StartError
from config.files import copy_privately, files_under
from config.home import Home
from config.postgres import dumps
from config.postgres.binaries import OLDEST_VERSION
from config.postgres.client import connect, has_tables
from config.schema import SCHEMA_LOCK
from config.terminal import note
from config.waiting import wait_until

LEAVING_SECONDS = 2  # for the connections of a command that has just ended


def restore(home: Home, source: Path, *, replace: bool) -> None:
    """The schema stays the backup's own; `up` or `migrate` then brings it up to date."""
    backup = Backup(source) if source.is_dir() else None
    dump = backup.dump if backup else source
    if not dump.is_file():
        raise StartError(f"{source} is neither a backup's folder nor a dump.")
    try:
        version = int(backup.postgresql_version.read_text()) if backup else OLDEST_VERSION
        with (
            home.sole_use(),
            running_database(home, oldest_version=version),
            connect() as database,
        ):
            _keep_others_out(database)
            dumps.check(dump)
            if has_tables():
                _save_shop(home, allowed=replace)
            _put_back(home, dump, backup)
    except (OSError, ValueError) as error:
        raise StartError(f"Cannot restore: {error}") from error


def _keep_others_out(database: psycopg.Connection) -> None:
    database.execute("SELECT pg_advisory_lock(%s)", [SCHEMA_LOCK])  # commands wait for it to start
    others = """SELECT FROM pg_stat_activity WHERE datname = current_database()
        AND backend_type = 'client backend' AND pid <> pg_backend_pid()"""
    if not wait_until(lambda: not database.execute(others).rowcount, LEAVING_SECONDS):
        raise StartError("The shop's database is in use. Stop the shop on every machine first.")


def _save_shop(home: Home, *, allowed: bool) -> None:
    if not allowed:
        raise StartError(
            "There is a shop here already. Point LARDER_HOME at a new folder (and DATABASE_URL, "
            "if set, at an empty database), or add --replace to back this shop up and replace it."
        )
    note(f"The shop as it was is in {back_up(home, replaced=True).path}")


def _put_back(home: Home, dump: Path, backup: Backup | None) -> None:
    if not backup:
        dumps.load(dump)
        return
    for name in files_under(backup.media):  # first: more photos harm no shop, if the rest fails
        (home.media / name).parent.mkdir(parents=True, exist_ok=True)
        copy_privately(backup.media / name, home.media / name)
    dumps.load(dump)
    for key in home.keys:
        if (backup.path / key.name).exists():
            copy_privately(backup.path / key.name, key)
