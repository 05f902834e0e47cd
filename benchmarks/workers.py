"""A nightly refit with one worker and with two, and what an order waits for in the middle of it.

python -m benchmarks.workers FOLDER    # made by benchmarks.grocer
"""

import argparse
import os
import time
from pathlib import Path

import psycopg

from benchmarks.clients import PATIENCE, Shopper, larder_up, shoppers
from benchmarks.grocer import Grocer
from config.home import Home
from config.postgres.cluster import Cluster
from config.waiting import wait_until

HOUSEHOLDS = 800
FITS = "recommender_storedhouseholdfit"
# As after a new shop-wide fit, with every history to be replayed.
OUTDATE = f"""
    UPDATE {FITS} SET shop_version = 0, particles = '' WHERE household_id IN (
        SELECT id FROM accounts_household WHERE reference <> %s ORDER BY id LIMIT {HOUSEHOLDS})
"""
OUTDATED = f"SELECT count(*) FROM {FITS} WHERE shop_version = 0"
UNLEARNED = f"""
    SELECT count(*) FROM {FITS} fit JOIN accounts_household household ON id = household_id
    WHERE fit.revision < household.revision
"""
UNSENT = "SELECT count(*) FROM mail_mail"


def seconds_until(database: psycopg.Connection, query: str, at_most: int, since: float) -> float:
    assert wait_until(lambda: database.execute(query).fetchone()[0] <= at_most, PATIENCE)
    return time.perf_counter() - since


def nightly_refit(grocer: Grocer, shopper: Shopper) -> tuple[float, float, float]:
    """Households a second; seconds from an order to its mail, and to its household's new fit."""
    household, cart = grocer.cart()
    shopper.fill(cart)
    form = shopper.look_at_checkout()
    cluster = Cluster(Home(grocer.folder / "larder"))
    with psycopg.connect(cluster.conninfo, autocommit=True) as database:
        database.execute(OUTDATE, [household])
        grocer.larder("shell", "-c", "from recommender.tasks import catch_up; catch_up.delay()")
        timed = HOUSEHOLDS * 3 // 4  # by then every worker has loaded the shop
        start = seconds_until(database, OUTDATED, timed, since=0)
        shopper.order(form)
        ordered = time.perf_counter()
        waits = [seconds_until(database, query, 0, ordered) for query in (UNSENT, UNLEARNED)]
        assert database.execute(OUTDATED).fetchone()[0], "the refit was over too soon"
        return timed / seconds_until(database, OUTDATED, 0, start), *waits


def main() -> None:
    parser = argparse.ArgumentParser(description="Time a nightly refit with one worker and two.")
    parser.add_argument("folder", type=Path)
    grocer = Grocer(parser.parse_args().folder.resolve())
    household, cart = grocer.cart()
    print(
        "| Workers | Households a second | An order's mail, s | Its refit, s |\n|---|---|---|---|"
    )
    for workers in (1, 2):
        os.environ["LARDER_WORKER_PROCESSES"] = str(workers)
        with larder_up(grocer) as shop:
            [shopper] = shoppers(grocer, shop.url, [household], list(cart))
            figures = nightly_refit(grocer, shopper)
        print(f"| {workers} | {' | '.join(f'{each:.1f}' for each in figures)} |", flush=True)


if __name__ == "__main__":
    main()
