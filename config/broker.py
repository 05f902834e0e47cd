"""The default broker: pgmq queues in the shop's own database."""

from typing import Any

import pgmq
import psycopg
from kombu.transport import pgmq as kombu_pgmq
from psycopg import sql
from psycopg_pool import ConnectionPool

from config.celery import QUEUES
from config.postgres.client import connect, libpq_parameters

CONNECT_SECONDS = 2
PROMPT_DELIVERIES = 3  # after these, a task may be what kills its worker: let it wait its timeout


class Queues(pgmq.PGMQueue):  # type: ignore[no-untyped-call]
    def _init_pool(self) -> None:
        self._own_pool = True
        self.pool = ConnectionPool(
            kwargs=libpq_parameters(),
            min_size=1,
            max_size=2,
            timeout=CONNECT_SECONDS,
            reconnect_timeout=CONNECT_SECONDS,
            open=True,
        )


class Transport(kombu_pgmq.Transport):
    """Kombu's transport, connecting exactly as Django does.

    pgmq rebuilds any connection string that it is given: it drops options such as `sslmode`,
    splits values at spaces, and falls back to localhost.
    """

    def _create_pgmq_client(self) -> Any:
        return Queues(conn_string=None, init_extension=False)


def install(database: psycopg.Connection) -> None:
    """Create the queues, unless they exist."""
    with database.transaction():
        if not database.execute("SELECT FROM pg_namespace WHERE nspname = 'pgmq'").rowcount:
            pgmq.install_pgmq_from_sql(conn=database)
        for queue in QUEUES:
            database.execute("SELECT pgmq.create(%s)", [queue])


def release_taken_tasks(queue: str) -> None:
    """Offer again what a killed worker had taken, without waiting for the visibility timeout."""
    statement = sql.SQL("UPDATE {} SET vt = now() WHERE read_ct > 0 AND read_ct < %s")
    with connect() as database:
        table = sql.Identifier("pgmq", f"q_{queue}")
        database.execute(statement.format(table), [PROMPT_DELIVERIES])
