"""Make small shops in temporary folders, make them fail, and check their books.

    python -m benchmarks.faults [kills] [broker] [disk] [models] [oversized]

It exits with 1 if anything is wrong. `disk` mounts a tmpfs, and so needs root.
"""

import argparse
import os
import re
import resource
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import psutil

from benchmarks.faults import drills
from benchmarks.faults.audit import Audit
from benchmarks.faults.crowd import SHOPPERS, Diary, crowd
from benchmarks.faults.damage import BASELINE, CO_PURCHASES, DAMAGES, POPULATION, SHARED_TREE
from benchmarks.faults.drills import HOUSEHOLDS, drill
from benchmarks.faults.oversized import MEGABYTE, oversized, pathological, send
from benchmarks.faults.shop import DrilledShop
from tests.services import Larder, Valkey, temporary_larder

KILLS = 6
HEADROOM = 256 * MEGABYTE
FAULTS = (
    "| Fault | Orders | Requests | Sent again | Slowest, s | Caught up in, s | Repeated mails "
    "| Problems |\n|---|---|---|---|---|---|---|---|"
)
REQUESTS = "| Request | Tried | Answers | Slowest, ms | Peak memory, MB |\n|---|---|---|---|---|"


def kills(larder: Larder) -> Iterator[str]:
    audit = Audit(DrilledShop(larder, HOUSEHOLDS))
    yield from _row("kill -9 workers and scheduler", audit, drills.kill_workers, KILLS)
    yield from _row("kill -9 web processes", audit, drills.kill_web, KILLS)
    yield from _row("kill -9 PostgreSQL", audit, drills.kill_database, KILLS)


def broker(larder: Larder) -> Iterator[str]:
    valkey = Valkey(larder.folder)
    valkey.start()
    try:
        larder.environment["CELERY_BROKER_URL"] = valkey.url
        audit = Audit(DrilledShop(larder, HOUSEHOLDS))
        yield from _row("None", audit, drills.shop_for_a_while)
        yield from _row("Broker frozen", audit, drills.freeze_broker, valkey)
        yield from _row("Broker gone", audit, drills.stop_broker, valkey)
    finally:
        valkey.kill()


def disk(larder: Larder) -> Iterator[str]:
    with drills.small_disk(larder.home), closing(larder):
        yield from _row("Disk full", Audit(DrilledShop(larder, HOUSEHOLDS)), drills.fill_disk)


def models(larder: Larder) -> Iterator[str]:
    audit = Audit(DrilledShop(larder, HOUSEHOLDS))
    yield from _row("Households' models", audit, drills.damage_households_in_a_crowd)
    for turn, how in enumerate(DAMAGES):
        columns = (CO_PURCHASES, SHARED_TREE) if turn % 2 else (POPULATION, BASELINE)
        yield from _row(f"Shop fit and shared tree: {how}", audit, drills.damage_shop, columns, how)


def _row(name: str, audit: Audit, *fault: object) -> Iterator[str]:
    """Prints it, and gives the problems."""
    repeats_before = audit.repeated_confirmations()
    outcome = drill(audit, *fault)
    diary = outcome.diary
    counts = diary.orders, len(diary.seconds), len(diary.repeated)
    times = f"{max(diary.seconds):.2f}", f"{outcome.seconds:.0f}"
    repeats = audit.repeated_confirmations() - repeats_before
    _print_row(name, *counts, *times, repeats, len(outcome.problems))
    yield from outcome.problems


def too_much(larder: Larder) -> Iterator[str]:
    shop = DrilledShop(larder, SHOPPERS)
    with crowd(shop, Diary()) as shoppers:  # so that every thread has started
        shoppers.await_orders(3 * SHOPPERS)
    servers = shop.web()[1:]
    for server in servers:
        limit = server.memory_info().vms + HEADROOM
        server.rlimit(resource.RLIMIT_AS, (limit, limit))
    print(f"\n{REQUESTS}")
    _print_row("Ordinary shopping", "", "", "", max(map(_peak_megabytes, servers)))
    for name, requests in (oversized(shop) | pathological()).items():
        statuses, seconds = set(), []
        for request in requests:
            start = time.perf_counter()
            status, text = send(shop, request)
            seconds.append(time.perf_counter() - start)
            statuses.add(status)
            if not request.is_met_by(status, text):
                yield f"{name}: {request.path[:40]} was answered {status}: {text[:200]}"
        answers = ", ".join(map(str, sorted(statuses)))
        peak = max(map(_peak_megabytes, servers))
        _print_row(name, len(requests), answers, f"{1000 * max(seconds):.0f}", peak)


def _peak_megabytes(process: psutil.Process) -> int:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) // 1024


def _print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


PARTS = {"kills": kills, "broker": broker, "disk": disk, "models": models, "oversized": too_much}


def main() -> None:
    parser = argparse.ArgumentParser(description="Make a shop fail, and check its books.")
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default all")
    parts = parser.parse_args().parts or list(PARTS)
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no drill called {unknown.pop()}")
    if "disk" in parts and os.geteuid() != 0:
        parser.error("`disk` mounts a tmpfs, which needs root. Name the other drills to run them")
    if parts != ["oversized"]:
        print(FAULTS)
    problems = []
    for name in (name for name in PARTS if name in parts):
        with temporary_larder() as larder:
            problems += PARTS[name](larder)
    if problems:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
