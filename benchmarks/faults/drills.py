"""The faults. Each returns once its fault is over and the shoppers have left."""

import errno
import signal
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psycopg

from benchmarks.faults.audit import Audit
from benchmarks.faults.crowd import SHOPPERS, Diary, Shopper, crowd
from benchmarks.faults.damage import DAMAGES, OF_HOUSEHOLDS, PARTICLES, Column
from benchmarks.faults.shop import DrilledShop, await_that, kill
from config.waiting import wait_until
from tests.services import Valkey

# Those in the crowd, and one for each way to damage each of a household's models.
HOUSEHOLDS = SHOPPERS + len(DAMAGES) * len(OF_HOUSEHOLDS)
OUTAGE_SECONDS = 20
DISK = "300m"


@dataclass(frozen=True)
class Outcome:
    diary: Diary
    # From the end of the fault until mail and models had caught up.
    seconds: float
    problems: list[str]


def drill(audit: Audit, fault: Callable[..., None], *arguments: object) -> Outcome:
    diary = Diary()
    fault(audit.shop, diary, *arguments)
    over = time.perf_counter()
    audit.await_catching_up()
    return Outcome(diary, time.perf_counter() - over, audit.problems(diary))


def kill_workers(shop: DrilledShop, diary: Diary, times: int) -> None:
    """At work, with the scheduler; and at last again whenever they return, while orders go on."""
    with crowd(shop, diary) as shoppers:
        for _ in range(times - 1):
            shoppers.await_orders(SHOPPERS)
            kill(shop.background())
            await_that("the workers are back", lambda: not shop.query("SELECT FROM mail_mail"))
        shoppers.await_orders(SHOPPERS)
        shoppers.await_orders(times * SHOPPERS, meanwhile=lambda: kill(shop.background()))


def kill_web(shop: DrilledShop, diary: Diary, times: int) -> None:
    """By turns all of them, and only those that answer."""
    with crowd(shop, diary) as shoppers:
        for turn in range(times):
            shoppers.await_orders(SHOPPERS + 1)  # so one at least was answered since the last kill
            kill(shop.web()[turn % 2 :])
        shoppers.await_orders(SHOPPERS)


def kill_database(shop: DrilledShop, diary: Diary, times: int) -> None:
    """By turns every process, and the server alone, which leaves its backends behind."""
    with crowd(shop, diary) as shoppers:
        for turn in range(times):
            shoppers.await_orders(SHOPPERS + 1)
            kill(shop.database()[: 1 if turn % 2 else None])
        shoppers.await_orders(SHOPPERS)


def stop_broker(shop: DrilledShop, diary: Diary, broker: Valkey) -> None:
    """Connections are refused, and what was queued is gone. The shop is restarted meanwhile."""
    broker.kill()
    shop_for_a_while(shop, diary)
    shop.larder.stop()
    shop.larder.up()
    shop_for_a_while(shop, diary)
    broker.start()


def freeze_broker(shop: DrilledShop, diary: Diary, broker: Valkey) -> None:
    """Connections stay open, new ones are accepted, and nothing is answered."""
    broker.process.send_signal(signal.SIGSTOP)
    shop_for_a_while(shop, diary)
    broker.process.send_signal(signal.SIGCONT)


def shop_for_a_while(shop: DrilledShop, diary: Diary) -> None:
    with crowd(shop, diary) as shoppers:
        shoppers.await_orders(1)
        time.sleep(OUTAGE_SECONDS)


@contextmanager
def small_disk(folder: Path) -> Iterator[None]:
    """In memory, and for this folder alone. Mounting it takes root."""
    folder.mkdir()
    options = f"size={DISK},mode=700"
    subprocess.run(["mount", "-t", "tmpfs", "-o", options, "larder-drill", folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", folder], check=True)


def fill_disk(shop: DrilledShop, diary: Diary) -> None:
    """First tables cannot grow. Then the write-ahead log cannot, which stops the database."""
    assert shop.larder.home.is_mount(), "Only a `small_disk` may be filled."
    ballast = shop.larder.home / "ballast"

    def keep_full() -> None:
        try:
            with ballast.open("ab", buffering=0) as file:
                while True:
                    file.write(bytes(2**20))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise

    with crowd(shop, diary) as shoppers:
        try:
            shoppers.await_orders(SHOPPERS)
            wait_until(keep_full, OUTAGE_SECONDS)
            wait_until(lambda: keep_full() or _use_up_log(shop), OUTAGE_SECONDS)
        finally:
            ballast.unlink(missing_ok=True)
        shoppers.await_orders(SHOPPERS)


def _use_up_log(shop: DrilledShop) -> None:
    with suppress(psycopg.Error), psycopg.connect(shop.cluster.conninfo) as database:
        database.execute("SELECT pg_logical_emit_message(false, '', ''), pg_switch_wal()")


def damage_households(shop: DrilledShop, diary: Diary) -> None:
    """Each comes by to look. Particles are read only by a refit, so their households order."""
    seats = iter(shop.seats[SHOPPERS:])
    for column in OF_HOUSEHOLDS:
        for how in DAMAGES.values():
            seat = next(seats)
            column.damage(shop, how, seat["household"])
            shopper = Shopper(shop, seat, diary)
            shopper.look_around()
            while column is PARTICLES and not shopper.shop_once(by_page=False):
                pass


def damage_households_in_a_crowd(shop: DrilledShop, diary: Diary) -> None:
    with crowd(shop, diary):
        damage_households(shop, diary)


def damage_shop(shop: DrilledShop, diary: Diary, columns: Iterable[Column], how: str) -> None:
    """Processes hold these in memory, so the web server is killed to make it read them."""
    [(version,)] = shop.query("SELECT version FROM recommender_storedshopfit")
    with crowd(shop, diary) as shoppers:
        shoppers.await_orders(1)
        for column in columns:
            column.damage(shop, DAMAGES[how], version)
        kill(shop.web())
        Shopper(shop, shop.seats[-1], diary).look_around()
        shoppers.await_orders(SHOPPERS)
