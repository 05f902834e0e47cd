"""Whom a recall concerns, and how to get hold of them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from django.db.models import Prefetch, Q, QuerySet
from django.utils.translation import gettext as _

from shop.accounts.models import Household, User
from shop.catalogue.models import Product
from shop.core.current import current_shop
from shop.core.errors import Refusal
from shop.orders.models import OPEN, Order, OrderLine, Status, Supply
from shop.recalls.models import Recall


@dataclass(frozen=True)
class Contact:
    household: Household
    emails: list[str]
    phones: list[str]
    # The numbers of its orders that had the product.
    orders: list[str]


@dataclass(frozen=True)
class Reach:
    carts: int
    expecting: list[Contact]
    received: list[Contact]


def require_period(first_day: date, last_day: date) -> None:
    if first_day > last_day:
        raise Refusal("bad_period", _("The first day cannot be after the last."))


def preview_recall(product: Product, first_day: date, last_day: date) -> Reach:
    require_period(first_day, last_day)
    received = contacts(orders_received(product, first_day, last_day))
    return Reach(product.cart_lines.count(), contacts(orders_holding(product)), received)


def reach_of(recall: Recall) -> Reach:
    """With the orders that it has been taken out of."""
    received = contacts(orders_received(recall.product, recall.first_day, recall.last_day))
    return Reach(recall.product.cart_lines.count(), contacts(recall.orders.all()), received)


def orders_holding(product: Product) -> QuerySet[Order]:
    """Open orders that have it in their box, or on their list and yet to be picked."""
    unpicked = OrderLine.objects.filter(product=product, supplies=None).values("order")
    return Order.objects.filter(Q(pk__in=unpicked) | _supplied(product), status__in=OPEN)


def orders_received(product: Product, first_day: date, last_day: date) -> QuerySet[Order]:
    """By the day of the hand-over, or by an imported order's own day."""
    moments = current_shop().days(first_day, last_day)
    listed = Q(pk__in=OrderLine.objects.filter(product=product).values("order"))
    return Order.objects.filter(
        Q(_supplied(product), status=Status.COMPLETED, closed_at__range=moments)
        | Q(listed, status=Status.IMPORTED, day__range=(first_day, last_day))
    )


def contacts(orders: QuerySet[Order]) -> list[Contact]:
    """Those without mail first, since someone has to ring them."""
    numbers = defaultdict(list)
    for household_id, number in orders.values_list("household", "number"):
        numbers[household_id].append(number)
    members = Prefetch("members", User.objects.filter(is_active=True).order_by("pk"))
    households = Household.objects.filter(pk__in=numbers).prefetch_related(members, "addresses")
    found = [
        Contact(
            household,
            [member.email for member in household.members.all()],
            _distinct(address.phone for address in household.addresses.all()),
            numbers[household.pk],
        )
        for household in households
    ]
    return sorted(found, key=lambda contact: (bool(contact.emails), contact.household.reference))


def _supplied(product: Product) -> Q:
    return Q(pk__in=Supply.objects.filter(product=product, quantity__gt=0).values("order"))


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, texts)))
