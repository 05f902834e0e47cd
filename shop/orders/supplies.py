"""What an order's household got, beside what it ordered."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import Case, IntegerField, When
from django.utils.translation import gettext as _

from shop.catalogue.display import priced_per, quantity_label
from shop.catalogue.models import SoldBy
from shop.orders.models import Order, OrderLine, Status, Supply
from shop.pricing.supply import Agreed


@dataclass(frozen=True)
class Item:
    """One product of an order. It has several lines if units were added at another price."""

    lines: list[OrderLine] = field(default_factory=list)
    # Empty until it is picked.
    supplies: list[Supply] = field(default_factory=list)

    @property
    def product_id(self) -> int:
        return self.lines[0].product_id

    @property
    def name(self) -> str:
        return self.lines[0].name

    @property
    def sold_by(self) -> str:
        return self.lines[0].sold_by

    @property
    def weighed(self) -> bool:
        return self.sold_by != SoldBy.PIECE

    @property
    def unit(self) -> str:
        return priced_per(self.sold_by)

    @property
    def ordered(self) -> int:
        return sum(line.quantity for line in self.lines)

    @property
    def ordered_label(self) -> str:
        return quantity_label(self.ordered, self.sold_by)

    @property
    def agreed(self) -> list[Agreed]:
        return [Agreed(line.as_confirmed(), line.discount) for line in self.lines]

    @property
    def picked(self) -> int | None:
        own = [supply.quantity for supply in self.supplies if not supply.is_substitute]
        return sum(own) if own else None

    @property
    def short(self) -> bool:
        return any(supply.short for supply in self.supplies)

    @property
    def substitute(self) -> Supply | None:
        return next((supply for supply in self.supplies if supply.is_substitute), None)

    @property
    def difference(self) -> str:
        """How it differs from what was ordered, if it does."""
        if self.picked is None or self.picked == self.ordered:
            return ""
        words = {"picked": quantity_label(self.picked, self.sold_by), "ordered": self.ordered_label}
        if not self.short:
            return _("It weighed %(picked)s.") % words
        short = _("Only %(picked)s of %(ordered)s.") % words if self.picked else _("Not available.")
        return f"{short} {_('Instead: %s.') % self.substitute}" if self.substitute else short


def items_of(order: Order) -> dict[int, Item]:
    """By product id. It reads the order's `lines` and `supplies`."""
    items: dict[int, Item] = defaultdict(Item)
    products = {}
    for line in order.lines.all():
        items[line.product_id].lines.append(line)
        products[line.pk] = line.product_id
    for supply in order.supplies.all():
        items[products[supply.line_id]].supplies.append(supply)
    return dict(items)


def amount_payable(order: Order, items: Iterable[Item]) -> int:
    """The order's total, with what was picked in place of what was ordered."""
    return order.total + sum(
        sum(supply.total for supply in item.supplies) - sum(line.total for line in item.lines)
        for item in items
        if item.supplies
    )


def arrivals(household_id: int | None = None) -> Iterable[tuple[int, int, int]]:
    """(order id, product id, quantity) for orders that were picked or failed, in one query.

    Every such order has rows, which are all 0 if it failed. Substitutes are there under their own
    product, and what is yet to be picked is there as ordered. A product's rows add up.
    """
    orders = Order.objects.exclude(charged=None).exclude(status=Status.CANCELLED)
    if household_id is not None:
        orders = orders.filter(household=household_id)
    arrived = Case(
        When(order__status=Status.FAILED, then=0), default="quantity", output_field=IntegerField()
    )
    supplied, unpicked = (
        rows.filter(order__in=orders).order_by().values_list("order", "product", arrived)
        for rows in (Supply.objects.all(), OrderLine.objects.filter(supplies=None))
    )
    return supplied.union(unpicked, all=True)
