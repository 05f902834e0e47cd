"""Orders that staff take for a household. Its own cart is never touched."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _

from shop.accounts.models import PRESENT, Household
from shop.cart.contents import Contents
from shop.catalogue.models import Product
from shop.core.errors import Refusal
from shop.core.locks import lock
from shop.delivery.addresses import save_address
from shop.delivery.models import Address
from shop.delivery.slots import Opening, find_opening
from shop.orders.checkout import Purchase, create_order
from shop.orders.models import Order
from shop.orders.notices import notify
from shop.pricing.quote import Quote
from shop.promotions.till import MAX_CODES, Till

# The permission that it takes.
TAKE_ORDERS = "orders.add_order"


@dataclass(frozen=True)
class Call:
    # Saved, or new: a new one is stored with its first order.
    household: Household
    # Products from `for_pricing`.
    quantities: Mapping[Product, int]
    slot: str
    # Saved, or new. A new household needs one even to collect, for its name and number.
    address: Address | None = None
    codes: Sequence[str] = ()
    note: str = ""
    age_confirmed: bool = False


@dataclass(frozen=True)
class Estimate:
    """What staff read back to the caller."""

    opening: Opening
    contents: Contents
    quote: Quote

    @property
    def min_age(self) -> int:
        return self.contents.min_age


def estimate(call: Call, now: datetime) -> Estimate:
    quantities = {product: quantity for product, quantity in call.quantities.items() if quantity}
    if not quantities:
        raise Refusal("order_empty", _("Please add a product."))
    if len(call.codes) > MAX_CODES:
        raise Refusal("too_many_codes", _("An order takes %d codes at most.") % MAX_CODES)
    opening, till = find_opening(call.slot, now), Till(now, call.household.pk)
    screen = call.household.screen(till.catalogue)
    contents = Contents(till, quantities, till.require_codes(call.codes), screen)
    return Estimate(opening, contents, contents.with_delivery(opening.fee))


@transaction.atomic
def take_order(call: Call, now: datetime, *, key: UUID, total: int) -> Order:
    """`total` is what the caller agreed to. The same `key` again gives the same order."""
    household, is_new = Household.objects.get_or_create(reference=call.household.reference)
    if not lock(Household.objects.filter(PRESENT, pk=household.pk)):
        raise Refusal("household_gone", _("%s has joined another, or was deleted.") % household)
    if taken := Order.objects.filter(checkout_key=f"phone:{key}").first():
        if taken.household_id != household.pk:
            raise Refusal("key_used", _("That key belongs to another household's order."))
        return taken
    if call.household.pk is None and not is_new:
        raise Refusal("household_exists", _("There is a household %s already.") % household)
    address = call.address
    if address and address.pk is None:
        address.household = household
        address = save_address(address)
    elif is_new:
        raise Refusal("address_needed", _("Please give the new household's name and address."))
    priced = estimate(call, now)
    purchase = Purchase(
        key=f"phone:{key}",
        opening=priced.opening,
        quantities=priced.contents.by_id,
        total=total,
        address=address,
        codes=priced.contents.codes,
        note=call.note,
        age_confirmed=call.age_confirmed,
    )
    order = create_order(household, purchase, now)
    notify(order, "placed")
    return order
