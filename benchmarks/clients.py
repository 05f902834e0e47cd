"""Shops that run on loopback, and signed-in shoppers who reach them as browsers do."""

import json
import re
import secrets
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import psutil
import requests

from benchmarks.grocer import LARDER, Grocer
from config.waiting import wait_until

CSRF = 32 * "x"
PATIENCE = 300
IDLE_SHARE = 0.1


class Browser:
    def __init__(self, url: str, session: str) -> None:
        self.url = url
        self.http = requests.Session()
        self.http.trust_env = False
        for name, value in {"sessionid": session, "csrftoken": CSRF}.items():
            self.http.cookies.set(name, value, domain="127.0.0.1")
        self.http.headers["X-CSRFToken"] = CSRF

    def send(self, method: str, path: str, **options: Any) -> requests.Response:
        answer = self.http.request(
            method, self.url + path, allow_redirects=False, timeout=PATIENCE, **options
        )
        answer.raise_for_status()
        return answer

    def get(self, path: str) -> requests.Response:
        answer = self.send("GET", path)
        assert answer.status_code == 200, (path, answer.status_code)
        return answer


class Shopper(Browser):
    """One of Larder's. `ids` are those of the products that it may handle, by SKU."""

    def __init__(self, url: str, ids: Mapping[str, int], session: str, address: int) -> None:
        super().__init__(url, session)
        self.ids, self.address = ids, address
        self._shown = ""

    def fill(self, quantities: Mapping[str, int]) -> None:
        self.send("DELETE", "/api/v1/cart/")
        lines = [f"{self.ids[sku]}:{quantity}" for sku, quantity in quantities.items()]
        self._change("/cart/fill/", {"line": lines})

    def add(self, sku: str) -> requests.Response:
        """As a tap does: the answer holds the priced cart and its five offers."""
        change = {"change": f"more:{self.ids[sku]}", "key": secrets.randbits(50)}
        return self._change("/cart/change/", change)

    def look_at_checkout(self) -> dict[str, object]:
        """The form as the page fills it in."""
        page = self.get("/checkout/").text
        seen = dict(re.findall(r'name="(cart_token|total)" value="([^"]*)"', page))
        [slot] = re.findall(r'name="slot" value="([^"]*)"[^>]* checked', page)
        return seen | {"slot": slot, "address": self.address}

    def order(self, form: Mapping[str, object]) -> requests.Response:
        self._shown = ""
        return self.send("POST", "/checkout/", data=form)

    def _change(self, path: str, data: Mapping[str, object]) -> requests.Response:
        headers = {"HX-Request": "true", "Cart-Shown": self._shown}
        answer = self.send("POST", path, data=data, headers=headers)
        self._shown = answer.text.partition('name="shown" value="')[2].partition('"')[0]
        return answer


def shoppers(
    grocer: Grocer, url: str, households: Sequence[str], skus: Sequence[str]
) -> list[Shopper]:
    code = f"from benchmarks.seating import seat; seat({list(households)}, {list(skus)})"
    known = json.loads(grocer.larder("shell", "--no-imports", "--command", code))
    return [Shopper(url, known["ids"], **seat) for seat in known["seats"]]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class RunningShop(NamedTuple):
    url: str
    launcher: psutil.Process

    def is_idle(self) -> bool:
        before = self._cpu_seconds()
        time.sleep(1)
        return abs(self._cpu_seconds() - before) < IDLE_SHARE

    def _cpu_seconds(self) -> float:
        seconds = 0.0
        for process in self.launcher.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                seconds += sum(process.cpu_times()[:2])
        return seconds


@contextmanager
def larder_up(grocer: Grocer, command: str = "up") -> Iterator[RunningShop]:
    """The whole shop as its grocer runs it, workers and all; or only its `web` server."""
    port = free_port()
    arguments, url = [LARDER, command, "--port", str(port)], f"http://127.0.0.1:{port}"

    def serves() -> bool:
        assert launcher.poll() is None, f"Run {arguments} to see why it stopped."
        with suppress(requests.RequestException):
            return Browser(url, "").get("/readyz").ok
        return False

    quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
    with subprocess.Popen(arguments, env=grocer.environment, **quiet) as launcher:
        try:
            assert wait_until(serves, PATIENCE)
            # One process answers before the others have built their indexes.
            shop = RunningShop(url, psutil.Process(launcher.pid))
            assert wait_until(shop.is_idle, PATIENCE)
            yield shop
        finally:
            launcher.terminate()
