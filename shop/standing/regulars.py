"""The goods that a standing order has every time."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.dispatch import receiver
from django.utils.translation import gettext as _

from shop.catalogue.models import Product
from shop.catalogue.signals import product_recalled
from shop.catalogue.stock import shortage
from shop.core.errors import Refusal
from shop.orders.recording import require_room
from shop.standing.models import Regular, StandingOrder
from shop.standing.notices import tell
from shop.standing.places import lock_standing


def quantities_of(standing: StandingOrder) -> dict[int, int]:
    return dict(standing.regulars.values_list("product", "quantity"))


@transaction.atomic
def set_regulars(standing: StandingOrder, quantities: Mapping[int, int]) -> None:
    """New quantities by product id; 0 removes, and products left out stay as they are."""
    standing = lock_standing(standing)
    wanted = +Counter({**quantities_of(standing), **quantities})
    if not wanted and standing.cap is None:
        raise Refusal("no_regulars", _("A standing order needs regulars, or our suggestions."))
    require_room(len(wanted))
    for product in Product.objects.filter(pk__in=quantities):
        if wanted[product.pk] > product.max_quantity:
            raise Refusal("unavailable", shortage(product, wanted[product.pk]))
    standing.regulars.exclude(product__in=wanted).delete()
    Regular.objects.bulk_create(
        [
            Regular(standing=standing, product_id=pk, quantity=quantity)
            for pk, quantity in quantities.items()
            if quantity
        ],
        update_conflicts=True,
        unique_fields=["standing", "product"],
        update_fields=["quantity"],
    )


@transaction.atomic
def add_regulars(standing: StandingOrder, quantities: Mapping[int, int]) -> None:
    """Have at least these quantities of what is on sale, so doing it twice is harmless."""
    held = quantities_of(lock_standing(standing))
    set_regulars(standing, Counter(held) | Counter(on_sale(quantities)))


def on_sale(quantities: Mapping[int, int]) -> dict[int, int]:
    """What a cart or a past order can give to the regulars."""
    products = Product.objects.filter(on_sale=True).in_bulk(quantities)
    return {
        pk: min(quantity, products[pk].max_quantity)
        for pk, quantity in quantities.items()
        if pk in products
    }


@receiver(product_recalled)
def drop_recalled(product: Product, **kwargs: Any) -> None:
    regulars = Regular.objects.filter(product=product)
    for regular in regulars.select_related("standing"):
        tell(regular.standing, "recalled", product=product)
    regulars.delete()
