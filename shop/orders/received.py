"""What households have had from the shop, as far as anyone knows."""

from django.db.models import QuerySet

from shop.orders.models import OrderLine, Status, Supply


def received(**lookup: object) -> tuple[QuerySet[OrderLine], QuerySet[Supply]]:
    """The lines of imported orders, and what was in the boxes that were handed over."""
    return (
        OrderLine.objects.filter(order__status=Status.IMPORTED, **lookup).order_by(),
        Supply.objects.filter(order__status=Status.COMPLETED, quantity__gt=0, **lookup).order_by(),
    )


def familiar_products(household_id: int) -> set[int]:
    """The ids of those that it has both ordered and received, and so has seen the label of."""
    listed, supplied = received(order__household=household_id)
    chosen = supplied.filter(is_substitute=False)
    return {pk for (pk,) in listed.values_list("product").union(chosen.values_list("product"))}
