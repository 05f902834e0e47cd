"""How many requests a second one machine holds, with its workers and these clients on it too.

    python -m benchmarks.load FOLDER    # made by benchmarks.grocer

Each client is another household that shops without a pause: it looks at a page, adds one
of its own past purchases, and checks out at thirty.
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.clients import Shopper, larder_up, shoppers
from benchmarks.grocer import CART_LINES, Grocer
from benchmarks.timing import p95

CLIENTS = (1, 2, 4, 6, 8, 12, 16)
WORDS = ("milk", "cheese", "bread", "apples", "chicken", "coffee", "yogurt", "soup", "pasta")


def weekly_shops(shopper: Shopper, skus: Sequence[str]) -> Iterator[Callable[[], object]]:
    """Requests without end."""
    chance = random.Random(shopper.address)
    aisles = [each["path"] for each in shopper.get("/api/v1/navigation/").json()["branches"]]
    form: dict[str, object] = {}
    while True:
        yield partial(shopper.get, "/")
        for sku in chance.sample(skus, CART_LINES):
            pages = [
                f"/products/{shopper.ids[sku]}/",
                f"/aisles/{chance.choice(aisles)}/",
                f"/search/?q={chance.choice(WORDS)}",
            ]
            yield partial(shopper.get, chance.choice(pages))
            yield partial(shopper.add, sku)
        yield partial(shopper.get, "/cart/")
        yield lambda: form.update(shopper.look_at_checkout())
        yield partial(shopper.order, form)


def keep_asking(requests: Iterator[Callable[[], object]], until: float) -> list[float]:
    """Milliseconds for each request."""
    times = []
    while time.perf_counter() < until:
        request = next(requests)
        start = time.perf_counter()
        request()
        times.append(1000 * (time.perf_counter() - start))
    return times


def crowd(grocer: Grocer, url: str, count: int) -> list[Iterator[Callable[[], object]]]:
    lines = pd.read_csv(grocer.folder / "orders.0.csv", dtype=str)
    bought = lines.groupby("household").sku.unique()
    bought = bought[bought.map(len) >= CART_LINES].sample(count, random_state=0).map(list)
    skus = sorted({sku for own in bought for sku in own})
    seated = shoppers(grocer, url, list(bought.index), skus)
    return [weekly_shops(*pair) for pair in zip(seated, bought, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description="Load a shop with more and more shoppers.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=float, default=15, help="for each number of clients")
    options = parser.parse_args()
    grocer = Grocer(options.folder.resolve())
    with larder_up(grocer) as shop, ThreadPoolExecutor(max(CLIENTS)) as pool:
        clients = crowd(grocer, shop.url, max(CLIENTS))

        def run(count: int) -> list[float]:
            ask = partial(keep_asking, until=time.perf_counter() + options.seconds)
            return [each for times in pool.map(ask, clients[:count]) for each in times]

        run(max(CLIENTS))  # to warm every process
        print("| Clients | Requests a second | Median, ms | p95, ms |\n|---|---|---|---|")
        for count in CLIENTS:
            times = run(count)
            figures = len(times) / options.seconds, statistics.median(times), p95(times)
            print(f"| {count} | {' | '.join(f'{each:.0f}' for each in figures)} |", flush=True)


if __name__ == "__main__":
    main()
