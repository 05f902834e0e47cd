from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from django.db import transaction
from django.utils.translation import gettext as _

from shop.accounts.evidence import record_evidence
from shop.accounts.models import Household
from shop.cart.contents import Contents
from shop.cart.models import Cart
from shop.cart.services import empty_cart
from shop.catalogue.stock import require_available, reserve
from shop.core.errors import Refusal
from shop.core.locks import lock, lock_one
from shop.delivery.addresses import remember_address
from shop.delivery.models import Address, Method, Slot
from shop.delivery.slots import Opening, book_slot, find_opening
from shop.orders import recording
from shop.orders.cart_token import SeenCart
from shop.orders.models import Order
from shop.orders.notices import notify
from shop.pricing.quote import Quote
from shop.promotions.limits import exchange_uses
from shop.promotions.till import Till


@dataclass(frozen=True)
class Checkout:
    slot: str
    # What the shopper was shown: the cart, and the total with delivery.
    cart_token: str
    total: int
    # One of the household's, saved or new. Not needed for collection.
    address: Address | None = None
    note: str = ""
    age_confirmed: bool = False
    # None keeps the household's last choice.
    allow_substitutes: bool | None = None


@dataclass(frozen=True)
class Purchase:
    """What is ordered, be it from a cart, by a standing order or by phone."""

    # No two orders have the same.
    key: str
    opening: Opening
    # By product id.
    quantities: Mapping[int, int]
    # With delivery. At any other total the order is refused.
    total: int
    address: Address | None = None
    codes: Sequence[str] = ()
    note: str = ""
    age_confirmed: bool = False


@dataclass(frozen=True)
class Preview:
    quote: Quote
    cart_token: str
    min_age: int


def preview_checkout(cart: Cart, contents: Contents, opening: Opening | None) -> Preview:
    quote = contents.with_delivery(opening.fee if opening else 0)
    return Preview(quote, SeenCart.of(cart, contents).token(), contents.min_age)


@transaction.atomic
def place_order(household: Household, checkout: Checkout, now: datetime) -> Order:
    """Turn the household's cart into an order, paid on delivery. A refusal changes nothing."""
    carts = lock(Cart.objects.filter(household=household))
    seen = SeenCart.from_token(checkout.cart_token)
    if placed := household.orders.filter(checkout_key=seen.key).first():
        return placed
    quantities = carts[0].quantities() if carts else {}
    if not quantities:
        raise Refusal("cart_empty", _("Your cart is empty."))
    [cart] = carts
    if (allowed := checkout.allow_substitutes) is not None:
        Household.objects.filter(pk=household.pk).update(allow_substitutes=allowed)
    purchase = Purchase(
        key=seen.key,
        opening=find_opening(checkout.slot, now),
        quantities=quantities,
        total=checkout.total,
        address=checkout.address,
        codes=cart.codes,
        note=checkout.note,
        age_confirmed=checkout.age_confirmed,
    )
    order = create_order(household, purchase, now, changes_in=partial(seen.price_changes, cart))
    empty_cart(cart)
    notify(order, "placed")
    return order


def create_order(
    household: Household,
    purchase: Purchase,
    now: datetime,
    *,
    held: Slot | None = None,
    changes_in: Callable[[Contents], list[str]] = lambda contents: [],
) -> Order:
    """Take the slot, stock and offers, in the caller's transaction. The caller sends the mail.

    `held` is the opening's slot, if a place in it is the household's already. `changes_in` words
    how the goods, as they are priced under lock, differ from what the shopper saw.
    """
    choices = lock_one(Household.objects.all(), household.pk)
    opening, quantities, codes = purchase.opening, purchase.quantities, list(purchase.codes)
    slot = held or book_slot(opening)
    products = recording.lock_products(quantities)
    till = Till(now, household.pk)
    contents = Contents(till, {products[pk]: each for pk, each in quantities.items()}, codes)
    quote = contents.with_delivery(opening.fee)

    changes = changes_in(contents)
    require_available(contents.quantities, held={})
    recording.require_minimum(quote, till.shop.minimum_order)
    recording.require_age(contents.min_age, confirmed=purchase.age_confirmed)
    order = Order(
        household=household,
        day=till.shop.day_of(now),
        placed_at=now,
        checkout_key=purchase.key,
        note=purchase.note,
        min_age=contents.min_age,
        currency=till.shop.currency,
        tax_included=till.shop.prices_include_tax,
        delivery_tax_rate=till.shop.tax_rate,
        codes=codes,
        postcode="",
        allow_substitutes=choices.allow_substitutes,
        never_substitute=choices.never_substitute,
    )
    recording.set_slot(order, slot, opening)
    order.address, order.postcode = recording.destination(order, opening.method, purchase.address)
    if quote.total != purchase.total:
        changes += filter(None, map(till.code_problem, codes))
    recording.require_total(quote, purchase.total, changes)

    exchange_uses(household.pk, set(), {offer.id for offer in quote.offers})
    reserve(quantities)
    recording.record_quote(order, quote, [recording.Wording.of(p) for p in contents.quantities])
    if purchase.address and opening.method == Method.DELIVERY:
        remember_address(purchase.address, now)
    record_evidence([household.pk])
    return order
