"""What a web process holds, as a shop starts, is shopped in, and changes under it.

    python -m benchmarks.memory FOLDER...    # made by benchmarks.grocer

One process takes every request, from four clients at a time. Each visit is another household's.
It leaves the households' fits stale, so run it after the benchmarks that start workers.
"""

import argparse
import random
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd

from benchmarks.clients import RunningShop, Shopper, larder_up, shoppers
from benchmarks.grocer import Grocer
from config.launcher.heap import TRIM_SECONDS

CLIENTS = 4
VISITS = 32
ITEMS = 10
EDITS = 8


@dataclass(frozen=True)
class OneProcess(Grocer):
    @property
    def environment(self) -> dict[str, str]:
        return super().environment | {"LARDER_WEB_PROCESSES": "1"}

    def call(self, name: str) -> None:
        code = f"from benchmarks.seating import {name}; {name}()"
        self.larder("shell", "--no-imports", "--command", code)


def weigh(shop: RunningShop) -> str:
    """The web process's resident MB: at once, at rest, and the most since it was last weighed."""
    port = urlsplit(shop.url).port
    serving = (
        process
        for process in shop.launcher.children(recursive=True)
        if any(link.laddr.port == port for link in process.net_connections("tcp"))
    )
    worker = max(serving, key=lambda process: process.memory_info().rss)
    at_once = worker.memory_info().rss
    time.sleep(TRIM_SECONDS + 1)
    about = Path(f"/proc/{worker.pid}")
    most = 1024 * int((about / "status").read_text().partition("VmHWM:")[2].split()[0])
    (about / "clear_refs").write_text("5")  # resets that figure
    return " | ".join(f"{each / 1e6:.0f}" for each in (at_once, worker.memory_info().rss, most))


def visit(shopper: Shopper, names: dict[str, str]) -> None:
    """A list, and then for each item a search, the aisles down to it, its page and a tap."""
    shopper.send("DELETE", "/api/v1/cart/")
    shopper.get("/")
    shopper.send("POST", "/api/v1/lists/match/", json={"text": "\n".join(names.values())})
    for sku, name in names.items():
        shopper.send("GET", "/search/", params={"q": name})
        for step in shopper.get(f"/api/v1/navigation/products/{sku}/").json()["steps"]:
            aisle = f"/aisles/{step['path']}/".replace("//", "/")
            shopper.get(aisle)
        shopper.get(f"/products/{shopper.ids[sku]}/")
        shopper.add(sku)
    for path in (f"{aisle}?sort=price", "/offers/", "/cart/", "/checkout/"):
        shopper.get(path)


def visitors(grocer: Grocer, url: str) -> list[tuple[Shopper, dict[str, str]]]:
    """Households, each with the names of some of its past purchases, by SKU."""
    names = pd.read_csv(grocer.folder / "products.csv", dtype=str).set_index("sku").name
    lines = pd.read_csv(grocer.folder / "orders.0.csv", dtype=str)
    bought = lines.groupby("household").sku.unique()
    bought = bought[bought.map(len) >= ITEMS].sample(VISITS, random_state=0)
    lists = [random.Random(0).sample(list(skus), ITEMS) for skus in bought]
    seated = shoppers(grocer, url, list(bought.index), sorted(set().union(*lists)))
    return [(each, dict(names[skus])) for each, skus in zip(seated, lists, strict=True)]


def stages(grocer: OneProcess) -> Iterator[tuple[str, str]]:
    with larder_up(grocer, "web") as shop, ThreadPoolExecutor(CLIENTS) as pool:

        def shop_as(some: Sequence[tuple[Shopper, dict[str, str]]]) -> None:
            list(pool.map(visit, *zip(*some, strict=True)))

        yield "Started", weigh(shop)
        everyone = visitors(grocer, shop.url)
        shop_as(everyone)
        yield f"After {VISITS} visits", weigh(shop)
        for one in everyone[:EDITS]:
            grocer.call("edit_a_product_and_a_promotion")
            shop_as([one])
        yield (
            f"After {EDITS} edits of a product and a promotion, each with a visit",
            weigh(shop),
        )
        grocer.call("announce_the_shop_fit")
        shop_as(everyone[-EDITS:])
        yield f"After loading the shop-wide fit again, and {EDITS} visits", weigh(shop)


def main() -> None:
    parser = argparse.ArgumentParser(description="Weigh a web process.")
    parser.add_argument("folders", type=Path, nargs="+")
    folders = parser.parse_args().folders
    columns = [dict(stages(OneProcess(folder.resolve()))) for folder in folders]
    print(
        f"| Stage |{' At once | At rest | Most |' * len(folders)}\n|---|{'---|' * 3 * len(folders)}"
    )
    for stage in columns[0]:
        print(f"| {stage} | {' | '.join(column[stage] for column in columns)} |")


if __name__ == "__main__":
    main()
