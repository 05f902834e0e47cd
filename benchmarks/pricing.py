"""How long the till takes to price a cart: `python -m benchmarks.pricing`.

It times `Till.quote` from loaded products, which includes finding each line's offers. That runs
no query, so the shop is made of unsaved objects and needs no database.
"""

# ruff: noqa: E402 - models can be imported only once Django is set up

import os
import statistics
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from random import Random
from typing import Any

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup()

from shop.catalogue.models import Product
from shop.catalogue.snapshot import Catalogue, Shelf
from shop.core.models import Shop
from shop.pricing.book import Book, Campaign
from shop.pricing.terms import BASKET_DISCOUNTS, MULTIBUYS, PRODUCT_KINDS, Kind, Offer
from shop.promotions.till import Till

NOW = datetime(2027, 1, 4, tzinfo=UTC)
PRODUCTS, LEAVES, AISLES, DEPARTMENTS, BRANDS = 10_000, 600, 100, 20, 400
BASKET_KINDS = sorted({*BASKET_DISCOUNTS, Kind.FREE_DELIVERY})
SECONDS_A_CASE = 1


@dataclass(frozen=True)
class Case:
    name: str
    lines: int = 60
    most_units: int = 4
    # Of every kind, on products, categories, brands, or a brand within a department.
    scoped: int = 1990
    shop_wide: int = 10
    # Multibuys that each cover half of the cart.
    overlapping: int = 0


CASES = [
    Case("60 lines, 2,000 promotions"),
    Case("300 lines of up to 999 units", 300, 999),
    Case("the same, with 200 overlapping multibuys", 300, 999, overlapping=200),
    Case("60 lines, 500 shop-wide offers", scoped=1500, shop_wide=500),
    Case("300 lines, 500 shop-wide offers", 300, scoped=1500, shop_wide=500),
]


def shelf(leaf: int) -> Shelf:
    return Shelf((LEAVES + AISLES + leaf % DEPARTMENTS, LEAVES + leaf % AISLES, leaf))


def product(random: Random, pk: int) -> Product:
    made = Product(
        pk=pk,
        price=random.randint(49, 1499),
        sold_by="weight" if pk % 10 == 0 else "piece",
        category_id=random.randrange(LEAVES),
        brand_id=random.randrange(BRANDS),
    )
    made.price_pairs = [
        ((NOW - timedelta(weeks=weeks)).isoformat(), made.price + random.randint(-20, 20))
        for weeks in (1, 5, 20)
    ]
    return made


def campaign(random: Random, pk: int, kinds: list[Kind], **scope: Any) -> Campaign:
    kind, buy = random.choice(kinds), random.randint(2, 5)
    offer = Offer(
        pk,
        kind,
        percent=Decimal(random.randint(5, 30)),
        amount=random.randint(20, 300) * (buy if kind in MULTIBUYS else 1),
        buy=buy,
        pay=buy - 1,
        min_spend=random.choice([0, 0, 1000, 5000]),
    )
    return Campaign(offer, NOW - timedelta(days=3), NOW + timedelta(days=4), **scope)


def random_scope(random: Random) -> dict[str, frozenset[int]]:
    department, aisle, leaf = shelf(random.randrange(LEAVES)).ids
    brand = frozenset({random.randrange(BRANDS)})
    scopes = [
        {"product_ids": frozenset(random.sample(range(PRODUCTS), 10))},
        {"category_ids": frozenset({leaf})},
        {"category_ids": frozenset({aisle})},
        {"brand_ids": brand},
        {"category_ids": frozenset({department}), "brand_ids": brand},
    ]
    return random.choices(scopes, weights=[50, 20, 5, 15, 10])[0]


def set_up(case: Case) -> tuple[Till, dict[Product, int]]:
    random = Random(0)
    ids = random.sample(range(PRODUCTS), case.lines)
    plans = [
        # Every line has a product offer, whatever else happens to cover it.
        *((sorted(PRODUCT_KINDS), {"product_ids": frozenset({pk})}) for pk in ids),
        *((list(Kind), random_scope(random)) for _ in range(case.scoped - case.lines)),
        *((BASKET_KINDS, {}) for _ in range(case.shop_wide)),
        *(
            (sorted(MULTIBUYS), {"product_ids": frozenset(random.sample(ids, case.lines // 2))})
            for _ in range(case.overlapping)
        ),
    ]
    book = Book(campaign(random, pk, kinds, **scope) for pk, (kinds, scope) in enumerate(plans))
    catalogue = Catalogue(shelves={leaf: shelf(leaf) for leaf in range(LEAVES)})
    products = [product(random, pk) for pk in ids]
    cart = {each: each.step * random.randint(1, case.most_units) for each in products}
    return Till(NOW, shop=Shop(tax_rate=Decimal(7)), book=book, catalogue=catalogue), cart


def measure(case: Case) -> str:
    till, cart = set_up(case)
    seconds: list[float] = []
    while len(seconds) < 5 or sum(seconds) < SECONDS_A_CASE:
        started = time.process_time()
        quote = till.quote(cart, delivery_fee=495)
        total = quote.total
        seconds.append(time.process_time() - started)
    offers = statistics.mean(len(priced.line.offers) for priced in quote.lines)
    return (
        f"{case.name:<42} median {statistics.median(seconds) * 1000:6.1f} ms of CPU,"
        f" {offers:5.1f} offers a line, {1 - total / quote.subtotal:.0%} off"
    )


if __name__ == "__main__":
    for each in CASES:
        print(measure(each))
