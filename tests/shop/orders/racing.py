"""Many clients at once, each on its own connection, and ways to time them."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from threading import Barrier
from time import sleep

from django.db import connection

CLIENTS = 20
PATIENCE = 60
ROW_LOCK = " FOR NO KEY UPDATE"


class Interference:
    """Stands between the clients and the database. They meet before the first SQL that matches."""

    def __init__(self, meet_before, *, locks=True, meanwhile=None):
        self.meet_before, self.locks = meet_before, locks
        self.barrier = Barrier(CLIENTS, meanwhile, PATIENCE)
        self.arrived = set()

    def __call__(self, execute, sql, params, many, context):
        if self.meet_before(sql) and context["connection"] not in self.arrived:
            self.arrived.add(context["connection"])
            self.barrier.wait()
        return execute(sql if self.locks else sql.partition(ROW_LOCK)[0], params, many, context)


def locking(model):
    return lambda sql: f'{ROW_LOCK} OF "{model._meta.db_table}"' in sql


def writing(model):
    table = model._meta.db_table
    return lambda sql: sql.replace('"', "").startswith(
        (f"UPDATE {table} ", f"INSERT INTO {table} ")
    )


def on_own_connection(work, interference=None):
    # A process's pool is smaller than the crowd.
    connection.settings_dict = connection.settings_dict | {"OPTIONS": {}}
    try:
        with connection.execute_wrapper(interference) if interference else nullcontext():
            return work()
    finally:
        connection.close()


def race(requests, interference=None):
    start = Barrier(len(requests), timeout=PATIENCE)

    def send(request):
        client, path, body = request
        client.raise_request_exception = False
        start.wait()
        return on_own_connection(lambda: client.post(path, body), interference)

    with ThreadPoolExecutor(len(requests)) as threads:
        return list(threads.map(send, requests))


def outcomes(responses):
    return Counter(r.json()["code"] if r.status_code == 409 else r.status_code for r in responses)


class Bystander:
    """Calling it starts the work, and returns when that has ended or has to wait for a lock."""

    def __init__(self, threads, work):
        self.threads, self.work = threads, work

    def __call__(self):
        self.future = self.threads.submit(on_own_connection, self.work)
        with connection.cursor() as cursor:
            while not self.future.done():
                cursor.execute("SELECT FROM pg_locks WHERE NOT granted")
                if cursor.rowcount:
                    return
                sleep(0.01)
