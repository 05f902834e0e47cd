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
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.clients import Browser, larder_up
from benchmarks.grocer import CART_LINES, Grocer
from benchmarks.shopping import shopping_cases
from benchmarks.timing import Case, print_comparison
from config.home import Home
from config.postgres.cluster import Cluster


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
def oscar_up(grocer: Grocer) -> Iterator[dict[str, Any]]:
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
        code = f"from benchmarks.peer.stocking import introduce; introduce({grocer.extra_sku()!r})"
        known = json.loads(django("shell", "--no-imports", "--command", code))
        options = f"--bind=fd://{listener.fileno()} --worker-class=gthread --no-control-socket"
        command = [python, "-m", "gunicorn", *options.split(), "--log-level=warning"]
        command.append("django.core.wsgi:get_wsgi_application()")
        with subprocess.Popen(command, env=environment, pass_fds=[listener.fileno()]) as server:
            try:
                yield known | {"url": f"http://127.0.0.1:{listener.getsockname()[1]}"}
            finally:
                server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description="Time Larder beside django-oscar.")
    parser.add_argument("folder", type=Path, help="made by benchmarks.grocer")
    parser.add_argument("--samples", type=int, default=41)
    options = parser.parse_args()
    grocer = Grocer(options.folder.resolve())
    with oscar_up(grocer) as known, larder_up(grocer) as shop:
        shops = {"Oscar": oscar_cases(**known), "Larder": shopping_cases(grocer, shop.url)}
        print_comparison(shops, options.samples)


if __name__ == "__main__":
    main()
