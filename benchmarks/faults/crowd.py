"""Shoppers who send each request until it is answered, and note what they were told."""

import random
import re
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import requests

from benchmarks.clients import Browser
from benchmarks.faults.shop import CODE, DrilledShop, await_that

SHOPPERS = 4
PAUSE_SECONDS = 0.1
PAGES = ("/", "/aisles/", "/offers/", "/search/?q=milk", "/api/v1/forecast/", "/api/v1/navigation/")
REFUSED, UNAVAILABLE = 409, 503


@dataclass
class Filling:
    """One filling of a cart. Its note goes into the order, so that a second would show."""

    # By product id, less the scarce one, which may have run out.
    quantities: dict[int, int]
    note: str = field(default_factory=lambda: uuid4().hex)
    # The id of the order that the shopper was told is confirmed.
    order: int | None = None


@dataclass
class Diary:
    fillings: list[Filling] = field(default_factory=list)
    # Of every try, answered or not.
    seconds: list[float] = field(default_factory=list)
    repeated: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    @property
    def orders(self) -> int:
        return sum(each.order is not None for each in self.fillings)


class Shopper(Browser):
    def __init__(self, shop: DrilledShop, seat: dict[str, Any], diary: Diary) -> None:
        super().__init__(shop.larder.url, seat["session"])
        self.shop, self.address, self.diary = shop, seat["address"], diary
        self.chance = random.Random()

    def send(self, method: str, path: str, **options: Any) -> requests.Response:
        def attempt() -> list[requests.Response]:
            start = time.perf_counter()
            try:
                answer = self.http.request(
                    method, self.url + path, allow_redirects=False, timeout=120, **options
                )
            except requests.RequestException:
                answer = None
            self.diary.seconds.append(time.perf_counter() - start)
            if answer is None or answer.status_code == UNAVAILABLE:
                self.diary.repeated.append(f"{method} {path}")
                time.sleep(PAUSE_SECONDS)
                return []
            if answer.status_code >= 400 and answer.status_code != REFUSED:
                self.diary.errors.append(f"{method} {path} was answered {answer.status_code}.")
            return [answer]

        return await_that(f"{method} {path} is answered", attempt)[0]

    def look_around(self) -> None:
        for path in PAGES:
            self.send("GET", path)

    def shop_once(self, *, by_page: bool) -> int | None:
        """Gives the order's id, unless it was refused."""
        chance, goods = self.chance, list(self.shop.goods)
        filling = Filling({pk: chance.randint(1, 2) for pk in chance.sample(goods, 2)})
        self.diary.fillings.append(filling)
        self.send("GET", chance.choice(PAGES))
        self.send("DELETE", "/api/v1/cart/")
        # The last, which are far from their cut-off. Everyone wants the same, until it is full.
        slots = self.send("GET", "/api/v1/slots/").json()
        slot = next(each["key"] for each in reversed(slots) if each["places_left"])
        filling.order = (self._order_by_page if by_page else self._order_by_api)(filling, slot)
        if filling.order and chance.random() < 0.3:  # which puts what is scarce back in play
            self.send("POST", f"/api/v1/orders/{filling.order}/cancel/")
        return filling.order

    def _order_by_page(self, filling: Filling, slot: str) -> int | None:
        for pk, quantity in (filling.quantities | {self.shop.scarce_id: 1}).items():
            for _ in range(quantity):
                tap = {"change": f"more:{pk}", "key": self.chance.randrange(1, 2**53)}
                self.send("POST", "/cart/change/", data=tap, headers={"HX-Request": "true"})
        self.send("POST", "/cart/code/", data={"code": CODE}, headers={"HX-Request": "true"})
        page = self.send("GET", "/checkout/", params={"slot": slot}).text
        form = dict(re.findall(r'name="(cart_token|total)" value="([^"]*)"', page))
        form |= {"slot": slot, "address": self.address, "note": filling.note}
        answer = self.send("POST", "/checkout/", data=form)
        placed = re.fullmatch(r"/orders/(\d+)/", answer.headers.get("Location", ""))
        return int(placed[1]) if placed else None

    def _order_by_api(self, filling: Filling, slot: str) -> int | None:
        skus = self.shop.goods
        lines = [{"sku": skus[pk], "quantity": each} for pk, each in filling.quantities.items()]
        self.send("POST", "/api/v1/cart/lines/", json={"lines": lines})
        self.send("PUT", f"/api/v1/cart/lines/{self.shop.scarce_sku}/", json={"quantity": 1})
        self.send("PUT", f"/api/v1/cart/codes/{CODE}/")
        seen = self.send("GET", "/api/v1/checkout/", params={"slot": slot})
        if not seen.ok:
            return None
        body = {name: seen.json()[name] for name in ("cart_token", "total")}
        body |= {"slot": slot, "address": self.address, "note": filling.note}
        key = {"Idempotency-Key": self.chance.choice([filling.note, None])}
        answer = self.send("POST", "/api/v1/orders/", json=body, headers=key)
        return answer.json()["id"] if answer.ok else None


@dataclass
class Crowd:
    diary: Diary
    shopping: list[Future[None]]

    def await_orders(self, count: int, meanwhile: Callable[[], None] = lambda: None) -> None:
        wanted = self.diary.orders + count

        def are_placed() -> bool:
            meanwhile()
            for shopper in self.shopping:
                if shopper.done():
                    shopper.result()  # raises what stopped it
            return self.diary.orders >= wanted

        await_that(f"{count} more orders are placed", are_placed)


@contextmanager
def crowd(shop: DrilledShop, diary: Diary) -> Iterator[Crowd]:
    """Half use the pages and half the API. At the end each finishes the order in hand."""
    closing = threading.Event()

    def keep_shopping(number: int) -> None:
        shopper = Shopper(shop, shop.seats[number], diary)
        while not closing.wait(PAUSE_SECONDS):
            shopper.shop_once(by_page=number % 2 == 0)

    with ThreadPoolExecutor(SHOPPERS) as pool:
        shopping = [pool.submit(keep_shopping, number) for number in range(SHOPPERS)]
        try:
            yield Crowd(diary, shopping)
        finally:
            closing.set()
    for shopper in shopping:
        shopper.result()
