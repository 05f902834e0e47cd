"""Builds the demo shop through the shop's own importers."""

from datetime import datetime, time

from demo import source
from demo.models import Sample
from shop.accounts.models import Household, User
from shop.core.models import Shop
from shop.delivery.models import Address, Method, SlotPattern

EVERY_DAY = list(range(7))


def open_demo_shop(now: datetime) -> None:
    Shop.objects.filter(pk=Shop.objects.current().pk).update(
        is_demo=True,
        reviewed_at=now,
        currency="USD",
        units=Shop.Units.US,
        time_zone="America/Chicago",
        minimum_order=1000,
        delivery_fee=499,
        collection_address="The counter by the shop's door",
    )
    for starts in (9, 11, 15, 17, 19):
        SlotPattern.objects.create(
            weekdays=EVERY_DAY if starts < 17 else EVERY_DAY[:6],
            starts=time(starts),
            ends=time(starts + 2),
            capacity=12,
            fee=299 if starts == 15 else None,
        )
    for starts in (12, 16):
        SlotPattern.objects.create(
            method=Method.COLLECTION,
            weekdays=EVERY_DAY,
            starts=time(starts),
            ends=time(starts + 2),
            capacity=20,
            cutoff_days=0,
            cutoff_time=time(starts - 3),
        )


def add_samples(samples: list[source.Sample]) -> None:
    """Their accounts have no password, and addresses that no mail can reach."""
    for number, sample in enumerate(samples, 1):
        household = Household.objects.get(reference=sample.household)
        user = User.objects.create_user(f"sample-{number}@demo.invalid", household=household)
        Sample.objects.create(
            user=user, title=sample.title, description=sample.description, emoji=sample.emoji
        )
        Address.objects.create(
            household=household,
            recipient=sample.title,
            street=f"{number} Sample Street",
            city="Demo Town",
            postcode="00000",
        )
