"""The products that a list may mean, in one query."""

from collections.abc import Iterable
from typing import Any

from django.contrib.postgres.expressions import ArraySubquery
from django.contrib.postgres.fields import ArrayField
from django.db.models import BigIntegerField, Func, OuterRef, QuerySet

from recommender.search.models import Correction
from shop.accounts.models import Household
from shop.catalogue.models import Product, ProductQuerySet
from shop.core.statements import many_ids, statement
from shop.orders.received import with_familiar


def load_candidates(
    household: Household | None, ids: Iterable[int], keys: list[str]
) -> dict[int, Any]:
    """By id: these products, and those that the household has `meant_by` these entries' keys."""
    if not keys:
        return {}
    load = _for_allergies if household and household.allergens else _for_anyone
    products = load(household.pk if household else 0, many_ids(ids), keys)
    return {product.pk: product for product in products}


@statement
def _for_anyone(household_id: int, ids: str, keys: list[str]) -> QuerySet[Product]:
    return _among(Product.objects.for_pricing(), household_id, ids, keys)


@statement
def _for_allergies(household_id: int, ids: str, keys: list[str]) -> QuerySet[Product]:
    return _among(with_familiar(household_id), household_id, ids, keys)


def _among(
    products: ProductQuerySet, household_id: int, ids: str, keys: list[str]
) -> QuerySet[Product]:
    corrections = Correction.objects.filter(household=household_id, key__any=keys).order_by()
    corrected = ArraySubquery(corrections.values("product"))
    wanted = Func(ids, corrected, function="array_cat", output_field=ArrayField(BigIntegerField()))
    meant_by = ArraySubquery(corrections.filter(product=OuterRef("pk")).values("key"))
    return products.filter(on_sale=True, pk__any=wanted).annotate(meant_by=meant_by)
