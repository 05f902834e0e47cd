"""Each page and endpoint, for one household with a 30-line cart, in any shop that has history.

    larder shell -c "from benchmarks.pages import main; main()"

Requests go through all of Django but no socket. Everything is rolled back.
"""

import statistics
import time
from collections.abc import Callable
from datetime import time as clock
from functools import partial
from typing import Any
from unittest.mock import patch

from django.db import connection, transaction
from django.db.models import Count
from django.test import Client
from django.test.utils import CaptureQueriesContext

from recommender.models import StoredHouseholdFit
from recommender.results.buffer import buffer
from shop.accounts.models import User
from shop.cart.models import Cart
from shop.cart.services import top_up
from shop.catalogue.models import Product
from shop.delivery.models import Address, SlotPattern

LINES = 30
LIST = (
    "milk, eggs, bread, butter, 2 avocados, bananas, apples, spaghetti, pasta sauce, coffee, "
    "orange juice, yogurt, cheddar, chicken breast, ground beef, rice, onions, tomatoes, "
    "potatoes, carrots, cereal, peanut butter, toilet paper, dish soap, frozen peas, ice cream, "
    "tortillas, salsa, bacon, lettuce"
)
HTMX = {"HX-Request": "true"}

# A request, and what must be done before each sample.
Case = tuple[Callable[[], Any], Callable[[], object]]


def cases() -> dict[str, Case]:
    fits = StoredHouseholdFit.objects.annotate(orders=Count("household__orders"))
    household = fits.order_by("orders", "pk")[fits.count() * 3 // 4].household
    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.create_user("timing@example.invalid", household=household))
    sold = Product.objects.filter(on_sale=True, stock=None, min_age=None)
    products = list(sold.annotate(lines=Count("order_lines")).order_by("-lines")[: 10 * LINES : 10])
    cart = Cart.objects.get_or_create(household=household)[0]
    fill = partial(top_up, cart, {product: 2 * product.step for product in products})
    fill()
    SlotPattern.objects.create(weekdays=[0, 3], starts=clock(7), ends=clock(8), capacity=999)
    address = Address.objects.create(household=household, postcode="00000")
    slot = next(s["key"] for s in client.get("/api/v1/slots/").json() if s["places_left"] > 900)
    order: dict[str, object] = {"slot": slot, "address": address.pk}

    def look_at_checkout() -> None:
        fill()
        seen = client.get("/checkout/", {"slot": slot}).content.decode()
        for name in ("cart_token", "total"):
            order[name] = seen.partition(f'name="{name}" value="')[2].partition('"')[0]

    aisle = client.get("/api/v1/navigation/").json()["branches"][0]["path"]
    api = partial(client.post, content_type="application/json")
    lines = [{"sku": product.sku, "quantity": product.step} for product in products]
    pages = ["/", products[0].get_absolute_url(), "/cart/", f"/aisles/{aisle}/", f"/a-z/{aisle}/"]
    pages += ["/search/?q=cheese", "/offers/", "/checkout/", "/orders/", "/learned/"]
    pages += [
        f"/api/v1/{name}/" for name in ("products", "cart", "forecast", "offers", "navigation")
    ]
    requests: dict[str, Callable[[], Any]] = {
        **{f"GET {page}": partial(client.get, page) for page in pages},
        "Add to the cart": partial(
            client.post, "/cart/change/", {"change": f"more:{products[0].pk}"}, headers=HTMX
        ),
        "A list of 30, page": partial(client.post, "/list/", {"q": LIST}),
        "A list of 30, API": partial(api, "/api/v1/lists/match/", {"text": LIST}),
        "POST /api/v1/quote/": partial(api, "/api/v1/quote/", {"lines": lines}),
    }
    return {name: (request, lambda: None) for name, request in requests.items()} | {
        "Place the order": (partial(client.post, "/checkout/", order), look_at_checkout)
    }


def measure(case: Case, samples: int) -> tuple[float, float, int]:
    """Median milliseconds on the clock and of this process's CPU, and the number of queries."""
    request, prepare = case
    walls, cpus = [], []
    for _ in range(samples):
        prepare()
        wall, cpu = time.perf_counter(), time.process_time()
        response = request()
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
        assert response.status_code in (200, 302), response.status_code
    prepare()
    with CaptureQueriesContext(connection) as queries:
        request()
    return 1000 * statistics.median(walls), 1000 * statistics.median(cpus), len(queries)


@transaction.atomic
@patch.object(buffer, "schedule_flush", lambda: None)  # its thread would not be rolled back
def main(samples: int = 21) -> None:
    print(f"{Product.objects.count():,} products\n")
    print("| Request | ms | CPU ms | Queries |\n|---|---|---|---|")
    for name, case in cases().items():
        wall, cpu, queries = measure(case, samples)
        print(f"| {name} | {wall:.0f} | {cpu:.0f} | {queries} |", flush=True)
    transaction.set_rollback(True)
