"""What households have had from the shop, as far as anyone knows."""

from django.db.models import Exists, OuterRef, QuerySet

from shop.accounts.models import Household
from shop.catalogue.models import Product, ProductQuerySet
from shop.orders.models import OrderLine, Status, Supply


def received(**lookup: object) -> tuple[QuerySet[OrderLine], QuerySet[Supply]]:
    """The lines of imported orders, and what was in the boxes that were handed over."""
    return (
        OrderLine.objects.filter(order__status=Status.IMPORTED, **lookup).order_by(),
        Supply.objects.filter(order__status=Status.COMPLETED, quantity__gt=0, **lookup).order_by(),
    )


def familiar_products(household_id: int) -> set[int]:
    """The ids of those that it has both ordered and received, and so has seen the label of."""
    listed, chosen = _chosen_and_received(order__household=household_id)
    return {pk for (pk,) in listed.values_list("product").union(chosen.values_list("product"))}


def products_for(household: Household | None) -> ProductQuerySet:
    """`for_pricing`, with `familiar` read in the same query where allergies make it matter."""
    if household and household.allergens:
        return with_familiar(household.pk)
    return Product.objects.for_pricing()


def with_familiar(household_id: int) -> ProductQuerySet:
    products = Product.objects.for_pricing()
    listed, chosen = _chosen_and_received(order__household=household_id, product=OuterRef("pk"))
    return products.annotate(familiar=Exists(listed) | Exists(chosen))  # type: ignore[no-redef]


def _chosen_and_received(**lookup: object) -> tuple[QuerySet[OrderLine], QuerySet[Supply]]:
    listed, supplied = received(**lookup)
    return listed, supplied.filter(is_substitute=False)
