"""Whom a recall concerns, and how to get hold of them."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from shop.catalogue.models import Product
from shop.core.current import current_shop
from shop.core.errors import Refusal
from shop.delivery.contacts import Contact, households_to_contact
from shop.orders.models import OPEN, Order, OrderLine, Supply
from shop.orders.received import received
from shop.recalls.models import Recall


@dataclass(frozen=True)
class Customer(Contact):
    # The numbers of its orders that had the product.
    orders: list[str]


@dataclass(frozen=True)
class Reach:
    carts: int
    expecting: list[Customer]
    received: list[Customer]


def require_period(first_day: date, last_day: date) -> None:
    if first_day > last_day:
        raise Refusal("bad_period", _("The first day cannot be after the last."))


def preview_recall(product: Product, first_day: date, last_day: date) -> Reach:
    require_period(first_day, last_day)
    orders = orders_received(product, first_day, last_day)
    return Reach(product.cart_lines.count(), contacts(orders_holding(product)), contacts(orders))


def reach_of(recall: Recall) -> Reach:
    """With the orders that it has been taken out of."""
    orders = orders_received(recall.product, recall.first_day, recall.last_day)
    return Reach(recall.product.cart_lines.count(), contacts(recall.orders.all()), contacts(orders))


def orders_holding(product: Product) -> QuerySet[Order]:
    """Open orders that have it in their box, or on their list and yet to be picked."""
    unpicked = OrderLine.objects.filter(product=product, supplies=None).values("order")
    boxed = Supply.objects.filter(product=product, quantity__gt=0).values("order")
    return Order.objects.filter(Q(pk__in=unpicked) | Q(pk__in=boxed), status__in=OPEN)


def orders_received(product: Product, first_day: date, last_day: date) -> QuerySet[Order]:
    """By the day of the hand-over, or by an imported order's own day."""
    moments = current_shop().days(first_day, last_day)
    listed, supplied = received(product=product)
    return Order.objects.filter(
        Q(pk__in=supplied.values("order"), closed_at__range=moments)
        | Q(pk__in=listed.values("order"), day__range=(first_day, last_day))
    )


def contacts(orders: QuerySet[Order]) -> list[Customer]:
    numbers = defaultdict(list)
    for household_id, number in orders.values_list("household", "number"):
        numbers[household_id].append(number)
    return [Customer(each, numbers[each.pk]) for each in households_to_contact(numbers)]
