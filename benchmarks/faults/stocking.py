"""Run in a new shop's shell: goods, places and a code that run out, and households with a past."""

import json
import random
from datetime import time, timedelta

from django.core.management import call_command
from django.db import transaction
from django.test import Client
from django.utils import timezone

from shop.accounts.models import User
from shop.cart.services import MAX_LINES
from shop.catalogue.models import Product
from shop.catalogue.services import save_products
from tests import factories
from tests.grocery import SHELVES

WEEKS = 4
HABITS = 4
PLACES_A_SLOT = 8


def stock(households: int, code: str) -> None:
    """Print the products' ids, each household's session and address, and an admin's session."""
    with transaction.atomic():
        goods = [
            factories.product(name, 200, aisle=aisle, stock=100_000)
            for aisle, names in SHELVES.items()
            for name in names
        ]
        scarce = factories.product("Truffles", 900, aisle="Pantry > Truffles", stock=10)
        tins = factories.category("Pantry > Tins")
        others = [
            Product(sku=f"TIN{number}", name=f"Tin {number}", price=100, category=tins)
            for number in range(MAX_LINES + 1)
        ]
        save_products(others, [], factories.LONG_AGO)
        factories.promotion("percent_off", goods[:4], percent=10)
        limits = {"limit_total": 10, "limit_per_household": 4}
        factories.promotion("basket_amount_off", amount=50, code=code, **limits)
        for hour in range(8, 20):
            factories.slot_pattern(starts=time(hour), ends=time(hour + 1), capacity=PLACES_A_SLOT)
        seats = [_seat(goods, random.Random(number)) for number in range(households)]
        admin = User.objects.create_user("admin@example.com", is_staff=True, is_superuser=True)
    call_command("refit", verbosity=0)
    stocked = {
        "goods": {each.pk: each.sku for each in goods},
        "scarce": [scarce.pk, scarce.sku],
        "others": {each.pk: each.sku for each in others},
        "seats": seats,
        "admin": _session(admin),
    }
    print(json.dumps(stocked))


def _seat(goods: list[Product], chance: random.Random) -> dict[str, object]:
    user = User.objects.create_user(f"shopper{User.objects.count()}@example.com")
    habits = dict.fromkeys(chance.sample(goods, HABITS), 1)
    for weeks_ago in range(1, WEEKS + 1):
        day = timezone.localdate() - timedelta(weeks=weeks_ago)
        factories.past_order(user.household, day, habits)
    address = factories.address(user.household)
    return {"household": user.household_id, "address": address.pk, "session": _session(user)}


def _session(user: User) -> str:
    client = Client()
    client.force_login(user)
    return client.session.session_key
