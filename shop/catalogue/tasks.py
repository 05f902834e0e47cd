from datetime import timedelta

from celery import shared_task
from django.db.models import Exists, OuterRef
from django.utils import timezone

from shop.catalogue.models import PriceChange, Product
from shop.catalogue.photos import forget_photos_besides

FULL_PRICE_HISTORY = timedelta(days=366)


@shared_task
def forget_replaced_photos() -> None:
    pairs = Product.objects.exclude(photo="").values_list("photo", "thumbnail")
    forget_photos_besides({name for pair in pairs for name in pair})


@shared_task
def thin_price_history() -> None:
    """An old price that was matched or undercut later can never be the lowest since any day."""
    as_low_later = PriceChange.objects.filter(
        product=OuterRef("product"),
        changed_at__gt=OuterRef("changed_at"),
        old_price__lte=OuterRef("old_price"),
    )
    old = PriceChange.objects.filter(changed_at__lt=timezone.now() - FULL_PRICE_HISTORY)
    old.filter(Exists(as_low_later)).delete()
