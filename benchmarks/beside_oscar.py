"""Larder, with 200 offers and personalisation, beside django-oscar with no offers.

    python -m benchmarks.grocer FOLDER
    python -m benchmarks.beside_oscar FOLDER

Both have the same 50,000 products and 30-line cart, and run on gunicorn and the same PostgreSQL.
One client asks each in turn over loopback, and checks every answer. Oscar is installed with uv.
"""

import argparse
import json
import os
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from requests import Response

from benchmarks.clients import Browser, larder_up, shoppers
from benchmarks.grocer import CART_LINES, Grocer
from config.home import Home
from config.postgres.cluster import Cluster

WARM_UP = 6  # samples that are thrown away
SETTLE_SECONDS = 0.6  # after an order, for the work that Larder leaves to its worker


@dataclass(frozen=True)
class Case:
    request: Callable[[], Response]
    check: Callable[[Response], bool]
    prepare: Callable[[], object] = lambda: None

    def milliseconds(self) -> float:
        self.prepare()
        start = time.perf_counter()
        answer = self.request()
        elapsed = time.perf_counter() - start
        assert self.check(answer), answer.url
        return 1000 * elapsed


def larder_cases(grocer: Grocer, url: str, extra: str) -> dict[str, Case]:
    household, cart = grocer.cart()
    [shopper] = shoppers(grocer, url, [household], [*cart, extra])
    form: dict[str, object] = {}

    def shows(lines: int) -> Callable[[Response], bool]:
        return lambda answer: (
            answer.text.count('class="amount"') == lines and answer.text.count("dismiss:") == 5
        )

    def to_checkout() -> None:
        shopper.fill(cart)
        form.update(shopper.look_at_checkout())

    def ordered(answer: Response) -> bool:
        time.sleep(SETTLE_SECONDS)
        path = answer.headers["Location"]
        return len(shopper.get(f"/api/v1{path}").json()["lines"]) == CART_LINES

    shopper.fill(cart)
    page = f"/products/{shopper.ids[extra]}/"
    return {
        "Product": Case(lambda: shopper.get(page), shows(CART_LINES)),
        "Cart": Case(lambda: shopper.get("/cart/"), shows(CART_LINES)),
        "Add to the cart": Case(
            lambda: shopper.add(extra), shows(CART_LINES + 1), lambda: shopper.fill(cart)
        ),
        "Place the order": Case(lambda: shopper.order(form), ordered, to_checkout),
    }


def oscar_cases(url: str, session: str, address: int, product: int, page: str) -> dict[str, Case]:
    browser = Browser(url, session)

    def refill() -> Any:
        browser.http.cookies.pop("messages", None)
        return browser.get("/refill/").json()

    def to_checkout() -> None:
        refill()
        choice = {"address_id": address, "action": "ship_to"}
        browser.send("POST", "/checkout/shipping-address/", data=choice)
        browser.send("GET", "/checkout/shipping-method/")
        browser.get("/checkout/preview/")

    refill()
    return {
        "Product": Case(lambda: browser.get(page), lambda a: "add_to_basket_form" in a.text),
        "Cart": Case(
            lambda: browser.get("/basket/"), lambda a: a.text.count("basket-items") == CART_LINES
        ),
        "Add to the cart": Case(
            lambda: browser.send("POST", f"/basket/add/{product}/", data={"quantity": 1}),
            lambda _: refill()["held"] == CART_LINES + 1,
        ),
        "Place the order": Case(
            lambda: browser.send("POST", "/checkout/preview/", data={"action": "place_order"}),
            lambda answer: "thank-you" in answer.headers["Location"],
            to_checkout,
        ),
    }


@contextmanager
def oscar_up(grocer: Grocer, extra: str) -> Iterator[dict[str, Any]]:
    """Install, stock and serve it. Gives the arguments of `oscar_cases`."""
    home = Home(grocer.folder / "oscar")
    home.prepare()
    python, cluster = home.path / "venv/bin/python", Cluster(home)
    if not python.exists():
        requirements = Path(__file__).with_name("peer") / "requirements.txt"
        subprocess.run(["uv", "venv", "-q", "-p", sys.executable, python.parents[1]], check=True)
        subprocess.run(["uv", "pip", "install", "-qp", python, "-r", requirements], check=True)
    environment = os.environ | {
        "DJANGO_SETTINGS_MODULE": "benchmarks.peer.settings",
        "PEER_FOLDER": str(grocer.folder),
        "PEER_SOCKET": str(cluster.socket_folder),
    }

    def django(*arguments: str) -> str:
        command = [python, "-m", "django", *arguments]
        return subprocess.check_output(command, env=environment, text=True)

    with cluster.in_use(), socket.create_server(("127.0.0.1", 0)) as listener:
        django("migrate")
        code = f"from benchmarks.peer.stocking import introduce; introduce({extra!r})"
        known = json.loads(django("shell", "--no-imports", "--command", code))
        options = f"--bind=fd://{listener.fileno()} --worker-class=gthread --no-control-socket"
        command = [python, "-m", "gunicorn", *options.split(), "--log-level=warning"]
        command.append("django.core.wsgi:get_wsgi_application()")
        with subprocess.Popen(command, env=environment, pass_fds=[listener.fileno()]) as server:
            try:
                yield known | {"url": f"http://127.0.0.1:{listener.getsockname()[1]}"}
            finally:
                server.terminate()


def compare(oscar: Case, larder: Case, samples: int) -> str:
    pairs = [(oscar.milliseconds(), larder.milliseconds()) for _ in range(WARM_UP + samples)]
    times = list(zip(*pairs[WARM_UP:], strict=True))
    medians = [statistics.median(each) for each in times]
    worst = [statistics.quantiles(each, n=20, method="inclusive")[-1] for each in times]
    cells = [f"{median:.1f} ({p95:.0f})" for median, p95 in zip(medians, worst, strict=True)]
    return f"{' | '.join(cells)} | {medians[0] / medians[1]:.1f}x"


def main() -> None:
    parser = argparse.ArgumentParser(description="Time Larder beside django-oscar.")
    parser.add_argument("folder", type=Path, help="made by benchmarks.grocer")
    parser.add_argument("--samples", type=int, default=41)
    options = parser.parse_args()
    grocer = Grocer(options.folder.resolve())
    skus = pd.read_csv(grocer.folder / "products.csv", dtype=str).sku
    extra = skus[~skus.isin(list(grocer.cart()[1]))].iloc[0]
    with oscar_up(grocer, extra) as known, larder_up(grocer) as url:
        theirs, ours = oscar_cases(**known), larder_cases(grocer, url, extra)
        print("| Request | Oscar, ms (p95) | Larder, ms (p95) | Ratio |\n|---|---|---|---|")
        for name, case in ours.items():
            print(f"| {name} | {compare(theirs[name], case, options.samples)} |", flush=True)


if __name__ == "__main__":
    main()
