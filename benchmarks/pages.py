"""Every page, endpoint and admin screen, in any shop that has traded (see `trading`).

    larder shell -c "from benchmarks.pages import main; main()"

Requests go through all of Django but no socket. Everything is rolled back.
"""

import gc
import re
import statistics
import time
from collections.abc import Callable
from datetime import time as clock
from functools import partial
from typing import Any, NamedTuple
from unittest.mock import patch

from django.db import connection, transaction
from django.db.models import Count
from django.test import Client
from django.utils import timezone

from benchmarks.screens import addresses
from recommender.models import StoredHouseholdFit
from recommender.results.buffer import buffer
from recommender.results.models import WEEK, Trial
from recommender.search.services import save_list
from shop.accounts.models import User
from shop.cart.models import Cart
from shop.cart.services import top_up
from shop.catalogue.models import Product
from shop.delivery.models import Address, SlotPattern
from shop.orders.models import OrderLine

LINES = 30
LIST = (
    "milk, eggs, bread, butter, 2 avocados, bananas, apples, spaghetti, pasta sauce, coffee, "
    "orange juice, yogurt, cheddar, chicken breast, ground beef, rice, onions, tomatoes, "
    "potatoes, carrots, cereal, peanut butter, toilet paper, dish soap, frozen peas, ice cream, "
    "tortillas, salsa, bacon, lettuce"
)
LONG_LIST = LIST + (
    ", sour cream, garlic, lemons, olive oil, flour, sugar, tea, crackers, hummus, spinach, "
    "salmon, black beans, oats, honey, ketchup, mustard, paper towels, grapes, ham, mozzarella"
)
SECONDS_EACH = 1  # no further sample is begun after this


class Case(NamedTuple):
    request: Callable[[], Any]
    # Before each sample.
    prepare: Callable[[], object] = lambda: None


class Timing(NamedTuple):
    """In milliseconds: by the clock, of this process's CPU, and waiting for the database."""

    clock: float
    cpu: float
    database: float
    queries: int


def popular_products() -> list[Product]:
    """Every tenth of the best sellers that anyone can order many times."""
    sold = OrderLine.objects.values_list("product").annotate(lines=Count("*"))
    best = [pk for pk, _ in sold.order_by("-lines", "product")[: 30 * LINES]]
    plenty = Product.objects.filter(on_sale=True, min_age=None).exclude(stock__lt=100).in_bulk(best)
    return [plenty[pk] for pk in best if pk in plenty][: 10 * LINES : 10]


def cases() -> dict[str, Case]:
    """For a known household with a 30-line cart and an open order, and for the shop's owner."""
    fits = StoredHouseholdFit.objects.annotate(orders=Count("household__orders"))
    household = fits.order_by("orders", "pk")[fits.count() * 3 // 4].household
    shopper, owner = Client(headers={"Host": "localhost"}), Client(headers={"Host": "localhost"})
    shopper.force_login(User.objects.create_user("shopper@example.com", household=household))
    owner.force_login(User.objects.create_superuser("owner@example.com"))
    products = popular_products()
    cart = Cart.objects.get_or_create(household=household)[0]
    fill = partial(top_up, cart, {product: 2 * product.step for product in products})
    SlotPattern.objects.create(weekdays=[0, 3], starts=clock(7), ends=clock(8), capacity=999)
    address = Address.objects.create(household=household, postcode="00000")
    slots = shopper.get("/api/v1/slots/").json()
    slot = [each["key"] for each in slots if each["places_left"] > 900][-1]
    order: dict[str, object] = {"slot": slot, "address": address.pk}

    def look_at_checkout() -> None:
        fill()
        seen = shopper.get("/checkout/", {"slot": slot}).content.decode()
        order.update(re.findall(r'name="(cart_token|total)" value="([^"]*)"', seen))

    look_at_checkout()
    shopper.post("/checkout/", order)
    fill()
    save_list(household, "Weekly", LIST)
    if not Trial.objects.exists():
        Trial.objects.create(started_at=timezone.now() - WEEK, ends_at=timezone.now(), share=10)
    aisle = shopper.get("/api/v1/navigation/").json()["branches"][0]["path"]
    api = partial(shopper.post, content_type="application/json")
    lines = [{"sku": product.sku, "quantity": product.step} for product in products]
    tap = partial(shopper.post, "/cart/change/", headers={"HX-Request": "true"})
    return {
        path: Case(partial((owner if re.search("/admin/|/staff/", path) else shopper).get, path))
        for path in [*addresses(household, products[0], aisle), f"/api/v1/checkout/?slot={slot}"]
    } | {
        "Add to the cart": Case(partial(tap, {"change": f"more:{products[0].pk}"})),
        "A list of 30": Case(partial(shopper.post, "/list/", {"q": LIST})),
        "API: a list of 50": Case(partial(api, "/api/v1/lists/match/", {"text": LONG_LIST})),
        "API: quote": Case(partial(api, "/api/v1/quote/", {"lines": lines})),
        "Place the order": Case(partial(shopper.post, "/checkout/", order), look_at_checkout),
    }


def time_once(case: Case) -> Timing | None:
    """None for an address that only takes a POST, leads elsewhere, or needs more to be said."""
    waits = []

    def watch(execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        start = time.perf_counter()
        result = execute(sql, *arguments)
        if "SAVEPOINT" not in sql:
            waits.append(time.perf_counter() - start)
        return result

    case.prepare()
    with connection.execute_wrapper(watch):
        wall, cpu = time.perf_counter(), time.process_time()
        response = case.request()
        response.getvalue()
        seconds = time.perf_counter() - wall, time.process_time() - cpu, sum(waits)
    is_done = response.status_code == 302 and response.request["REQUEST_METHOD"] == "POST"
    if response.status_code != 200 and not is_done:
        return None
    return Timing(*(1000 * each for each in seconds), len(waits))


def measure(case: Case, samples: int) -> Timing | None:
    """Medians, once the process has loaded what it keeps."""
    if not time_once(case):
        return None
    timings, end = [], time.monotonic() + SECONDS_EACH
    while not timings or (len(timings) < samples and time.monotonic() < end):
        timings.append(time_once(case))
    return Timing(*map(statistics.median, zip(*timings, strict=True)))


@transaction.atomic
@patch.object(buffer, "schedule_flush", lambda: None)  # its thread would not be rolled back
def main(only: str = "", samples: int = 11) -> None:
    """`only` is a pattern for the requests' names."""
    print("| Request | ms | CPU ms | Database ms | Queries |\n|---|---|---|---|---|")
    requests = cases()
    gc.freeze()  # as a web process does
    for name, case in requests.items():
        if re.search(only, name) and (timing := measure(case, samples)):
            print(f"| {name} | {' | '.join(f'{each:.0f}' for each in timing)} |", flush=True)
    transaction.set_rollback(True)
