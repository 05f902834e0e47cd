"""What the ranking cannot keep in memory: which products can be had just now."""

from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db.models import BigIntegerField, F, Func, IntegerField, Q, QuerySet
from django.db.models.functions import Cast

from shop.catalogue.models import Product
from shop.core.statements import statement

READ = 10
SOLD_OUT = Q(stock__lte=F("reserved"))


@statement
def sold_out_ids() -> QuerySet[Product, int]:
    return Product.objects.filter(SOLD_OUT, on_sale=True).values_list("pk", flat=True)


@statement
def first_available(ids: str, other_ids: str) -> QuerySet[Product]:
    """The first few that can be had of each queue of `many_ids`, ready for pricing."""
    return Product.objects.for_pricing().filter(pk__in=_front(ids).union(_front(other_ids)))


def _front(ids: Any) -> QuerySet[Product, tuple[int]]:
    in_order = Cast(ids, ArrayField(BigIntegerField()))
    place = Func(in_order, F("pk"), function="array_position", output_field=IntegerField())
    available = Product.objects.filter(~SOLD_OUT, on_sale=True, pk__any=ids)
    return available.order_by(place).values_list("pk")[:READ]
