"""Machines that share a database must share a key, or each refuses the others' sessions."""

from django.conf import settings
from django.utils.crypto import salted_hmac

from config.errors import StartError
from config.postgres.client import connect
from config.schema import SCHEMA_LOCK

TABLE = "larder_secret_key"  # one row: a fingerprint, from which the key cannot be found


def require_shared_key() -> None:
    if settings.DATABASE_URL and _record(replace=False) != _fingerprint():
        raise StartError(
            "This machine's secret key is not the shop's. Set LARDER_SECRET_KEY to the first "
            "machine's key (its own LARDER_SECRET_KEY, or else its file secret-key). "
            "To change the shop's key, run `larder adopt_secret_key`."
        )


def adopt_key() -> None:
    _record(replace=True)


def _record(*, replace: bool) -> str:
    """Record this machine's fingerprint if it is the first, and give the one on record."""
    with connect() as database, database.transaction():
        database.execute("SELECT pg_advisory_xact_lock(%s)", [SCHEMA_LOCK])
        database.execute(f"CREATE TABLE IF NOT EXISTS {TABLE} (fingerprint text PRIMARY KEY)")
        if replace:
            database.execute(f"DELETE FROM {TABLE}")
        if row := database.execute(f"SELECT fingerprint FROM {TABLE}").fetchone():
            return str(row[0])
        database.execute(f"INSERT INTO {TABLE} VALUES (%s)", [_fingerprint()])
        return _fingerprint()


def _fingerprint() -> str:
    return salted_hmac(TABLE, "", algorithm="sha256").hexdigest()
