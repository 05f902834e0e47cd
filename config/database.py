"""A command's hold on the shop's database."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.conf import settings
from django.db import connection

from config.home import Home
from config.postgres.binaries import OLDEST_VERSION
from config.postgres.cluster import Cluster
from shop.core.signals import database_closing


@contextmanager
def running_database(
    home: Home, *, oldest_version: int = OLDEST_VERSION
) -> Iterator[Cluster | None]:
    """Keep the embedded cluster running. Gives None where DATABASE_URL replaces it."""
    cluster = None if settings.DATABASE_URL else Cluster(home, oldest_version=oldest_version)
    with cluster.in_use() if cluster else nullcontext():
        try:
            yield cluster
        finally:
            database_closing.send_robust(None)
            disconnect()


def disconnect() -> None:
    """Close the pool too: neither its connections nor its threads may cross a fork."""
    connection.close()
    connection.close_pool()  # type: ignore[attr-defined]
