"""Requests past each limit, and text that is hard on each pattern that reads a shopper's."""

import http.client
import json
import select
import socket
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, repeat
from urllib.parse import quote, urlencode

from benchmarks.clients import CSRF
from benchmarks.faults.shop import DrilledShop
from tests.services import PATIENCE

JSON, FORM = "application/json", "application/x-www-form-urlencoded"
FILES = "multipart/form-data; boundary=edge"
MEGABYTE = 2**20
HUGE = 1024 * MEGABYTE
FILE_HEAD = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
# Each is repeated up to a limit, and ends in something that makes the match fail.
PUMPS = (
    *("(", "()", "(,", "1", "1,", "1.", "1/", "1 ", "1 x ", "1-", "½", "1kg,", "a ", "a.", "a-"),
    *(
        "- ",
        "[ ]",
        "1) ",
        "a list:",
        "abcd. ",
        " and ",
        " or ",
        "abc/",
        "no ",
        " %",
        "é",
        "🥛",
        " ",
    ),
)


@dataclass(frozen=True)
class Request:
    """With a body it is a POST. `padding` is more of the body, made as it is sent."""

    path: str
    # 0 for any but a fault's.
    status: int
    says: str = ""
    body: bytes | None = None
    kind: str = JSON
    padding: int = 0
    is_chunked: bool = False
    by_admin: bool = False
    headers: dict[str, str] = field(default_factory=dict)

    def is_met_by(self, status: int, text: str) -> bool:
        return (status == self.status if self.status else status < 500) and self.says in text


def _call(path: str, status: int, says: str = "", **body: object) -> Request:
    return Request(f"/api/v1{path}", status, says, json.dumps(body).encode())


def _form(path: str, status: int, says: str = "", **fields: object) -> Request:
    body = urlencode(fields, doseq=True).encode()
    return Request(path, status, says, body, FORM, headers={"HX-Request": "true"})


def _list(text: str, says: str) -> list[Request]:
    return [_form("/list/", 200, says, q=text), _call("/lists/match/", 400, "at most", text=text)]


def _upload(path: str, status: int, size: int, *, by_admin: bool) -> Request:
    return Request(path, status, "", FILE_HEAD, FILES, size, by_admin=by_admin)


def _pumped(length: int) -> list[str]:
    return [(pump * length)[: length - 1] + "!" for pump in PUMPS]


def oversized(shop: DrilledShop) -> dict[str, list[Request]]:
    """Each is refused, or cut down to what is allowed."""
    lines = [{"sku": sku, "quantity": 1} for sku in shop.others.values()]
    steps = "/".join(f"brand:a{number}" for number in range(200))
    filters = urlencode({"filter": steps.split("/")[:150]}, doseq=True)
    digits = "9" * 3000
    return {
        "A body of 1 GB": [
            Request("/api/v1/quote/", 413, "too_large", b"{", JSON, HUGE),
            Request("/api/v1/staff/products/", 413, "too_large", b"{", JSON, HUGE, by_admin=True),
            Request("/list/", 413, "", b"q=", FORM, HUGE),
            Request("/list/", 400, "", b"q=", FORM, HUGE, by_admin=True),
        ],
        "The same with no `Content-Length`": [
            Request("/api/v1/quote/", 411, "length_required", b"{", JSON, HUGE, is_chunked=True),
            Request("/list/", 411, "", b"q=", FORM, HUGE, is_chunked=True),
            Request("/admin/files/", 411, "", FILE_HEAD, FILES, HUGE, is_chunked=True),
        ],
        "An upload of 1 GB, or a shopper's of 50 MB": [
            _upload("/admin/files/", 400, HUGE, by_admin=True),
            _upload("/api/v1/staff/uploads/", 413, HUGE, by_admin=True),
            _upload("/list/", 400, 50 * MEGABYTE, by_admin=False),
        ],
        "30,000 fields; JSON nested 100,000 deep": [
            _form("/cart/fill/", 400, line=["1"] * 30_000),
            Request("/api/v1/quote/", 400, "nested", b"[" * 100_000),
        ],
        "A cart of 301 products, or of thousands": [
            _form("/cart/fill/", 200, "at most", line=[f"{pk}:1" for pk in shop.others]),
            _form("/cart/fill/", 200, "at most", line=[f"{pk}:1" for pk in range(4900)]),
            _call("/cart/lines/", 400, "no more than", lines=lines),
            _call("/quote/", 400, "no more than", lines=lines * 25),
            _call("/quote/", 400, "no more than", lines=[], codes=["A"] * 40_000),
        ],
        "A list of 2 MB, of 250 KB, of 201 entries, or with a long line": [
            _form("/list/", 413, q="<" * 800_000),
            _form("/list/", 200, "at most", q="<" * 85_000),
            _call("/lists/match/", 400, "10", text="milk\n" * 40_000),
            *_list("milk\n" * 201, "at most 200"),
            *_list("milk " * 1999, "too long"),
        ],
        "A search of 4,000 characters, or of 1 MB": [
            Request("/search/?q=" + "a" * 4000, 200, "too long"),
            Request("/api/v1/search/?q=" + "a" * 4000, 400),
            Request("/api/v1/search/suggestions/?q=" + "a" * 4000, 400),
            Request("/search/?q=" + "a" * MEGABYTE, 414),
        ],
        "A path of 200 steps; 150 filters": [
            Request(f"/aisles/{steps}/", 404),
            Request(f"/api/v1/navigation/?path={steps}", 404),
            Request(f"/aisles/?{filters}", 400, "up to 12"),
            Request(f"/api/v1/navigation/?{filters}", 400, "up to 12"),
        ],
        "A page number, id or price of 3,000 digits": [
            Request(f"/search/?q=milk&page={digits}", 200),
            Request(f"/aisles/?page={digits}", 200),
            Request(f"/aisles/?min_price={digits}", 400),
            Request(f"/products/{digits}/", 404),
            Request(f"/api/v1/products/?page={digits}", 404),
            Request(f"/api/v1/products/?page_size={digits}", 200),
            Request(f"/api/v1/orders/{digits}/", 404),
        ],
        "`Cart-Shown` of 8 KB, or of 1 MB; 1,000 headers": [
            Request("/cart/now/", 400, headers={"Cart-Shown": "0 " + "9" * 8000}),
            Request("/cart/now/", 200, headers={"Cart-Shown": _shown(1200)}),
            Request("/cart/now/", 431, headers={"Cart-Shown": _shown(130_000)}),
            Request("/", 431, headers={f"X-{number}": "a" for number in range(1000)}),
        ],
    }


def pathological() -> dict[str, list[Request]]:
    """Within the limits or just past them."""
    whole_lists = ["\n".join([line] * 33) for line in _pumped(300)]
    return {
        "Lists that repeat one pattern for 10,000 characters": [
            _call("/lists/match/", 0, text=text) for text in (*_pumped(10_000), *whole_lists)
        ],
        "Searches that do so for 300": [
            Request(f"{path}?q={quote(text)}", 0)
            for text in _pumped(300)
            for path in ("/search/", "/search/suggestions/")
        ],
        "Paths that do so for 300": [
            Request(f"/aisles/{quote(f'brand:{text}')}/", 0) for text in _pumped(300)
        ],
    }


def _shown(count: int) -> str:
    return " ".join(["0", *(f"{pk}:1" for pk in range(count))])


def send(shop: DrilledShop, request: Request) -> tuple[int, str]:
    """The answer's status and text. Like a browser, it stops sending once it is answered."""
    session = shop.admin_session if request.by_admin else shop.seats[-1]["session"]
    headers = request.headers | {
        "Host": "127.0.0.1",
        "Cookie": f"sessionid={session}; csrftoken={CSRF}",
        "X-CSRFToken": CSRF,
    }
    body: Iterable[bytes] = []
    if request.body is not None:
        body = chain([request.body], repeat(b"a" * MEGABYTE, request.padding // MEGABYTE))
        headers["Content-Type"] = request.kind
        if request.is_chunked:
            headers["Transfer-Encoding"] = "chunked"
            body = (b"%x\r\n%b\r\n" % (len(chunk), chunk) for chunk in body)
        else:
            headers["Content-Length"] = str(len(request.body) + request.padding)
    first = f"{'GET' if request.body is None else 'POST'} {request.path} HTTP/1.1"
    head = "\r\n".join([first, *map(": ".join, headers.items()), "", ""])
    with socket.create_connection(("127.0.0.1", shop.larder.port), PATIENCE) as web:
        with suppress(ConnectionError):
            _send_until_answered(web, chain([head.encode()], body))
        with http.client.HTTPResponse(web) as answer:
            answer.begin()
            return answer.status, answer.read().decode()


def _send_until_answered(web: socket.socket, parts: Iterator[bytes]) -> None:
    for rest in map(memoryview, parts):
        while rest:
            if select.select([web], [web], [], PATIENCE)[0]:
                return
            rest = rest[web.send(rest) :]
