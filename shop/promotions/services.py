"""Every change to promotions goes through here, so that every process hears of it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from shop.core.models import Revision
from shop.promotions.models import Promotion

PROMOTIONS = "promotions"
# Never `times_used`, which orders change while a form is open.
EDITABLE_FIELDS = [
    field.name
    for field in Promotion._meta.concrete_fields
    if field.editable and not field.primary_key
]


@contextmanager
def editing_promotions() -> Iterator[None]:
    with transaction.atomic():
        Revision.objects.advance(PROMOTIONS)
        yield


def save_promotion(promotion: Promotion) -> None:
    """Set its scope in the same transaction."""
    with editing_promotions():
        promotion.save(update_fields=EDITABLE_FIELDS if promotion.pk else None)
