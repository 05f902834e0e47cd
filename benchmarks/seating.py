"""Run in a shop's shell: accounts for clients to shop as its households, and changes under them."""

import json
from datetime import time

from django.db import transaction
from django.test import Client
from django.utils import timezone

from recommender.knowledge import SHOP_FIT
from recommender.models import StoredShopFit
from shop.accounts.models import Household, User
from shop.catalogue.models import Product
from shop.catalogue.services import save_products
from shop.core.models import Revision
from shop.delivery.models import Address, SlotPattern
from shop.promotions.services import PROMOTIONS


def seat(references: list[str], skus: list[str]) -> None:
    """Print each household's session and address, and the ids of these products."""
    if not SlotPattern.objects.exists():
        for hour in range(8, 20, 2):
            SlotPattern.objects.create(
                weekdays=list(range(7)), starts=time(hour), ends=time(hour + 2), capacity=500
            )
    seats = [_seat(Household.objects.get(reference=reference)) for reference in references]
    ids = dict(Product.objects.filter(sku__in=skus).values_list("sku", "pk"))
    print(json.dumps({"seats": seats, "ids": ids}))


def _seat(household: Household) -> dict[str, object]:
    user = household.members.first() or User.objects.create_user(
        f"household-{household.pk}@example.com", household=household
    )
    address = Address.objects.get_or_create(household=household, postcode="00000")[0]
    client = Client()
    client.force_login(user)
    return {"session": client.session.session_key, "address": address.pk}


@transaction.atomic
def edit_a_product_and_a_promotion() -> None:
    """Nothing differs afterwards, but each process reads them again."""
    save_products([Product.objects.earliest("revision")], ["name"], timezone.now())
    Revision.objects.advance(PROMOTIONS)


def announce_the_shop_fit() -> None:
    """Each process loads it as if it were new. Households are left stale, as after a real one."""
    with transaction.atomic():
        StoredShopFit.objects.update(version=Revision.objects.advance(SHOP_FIT))
