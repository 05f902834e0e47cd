"""Changing an order before its cut-off.

Confirmed units keep their prices and offers; added ones take today's. The whole is then priced
again, so taking one unit out of a 3 for 2 also gives up its discount.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from shop.accounts.evidence import record_evidence
from shop.cart.models import Cart
from shop.cart.services import empty_cart
from shop.catalogue.models import Product
from shop.catalogue.stock import require_available, reserve
from shop.core.errors import Refusal
from shop.core.locks import lock
from shop.delivery.models import Address
from shop.delivery.slots import Opening, book_slot, find_opening, require_place
from shop.orders import recording
from shop.orders.lifecycle import lock_order, require_changeable
from shop.orders.models import Order
from shop.orders.notices import notify
from shop.orders.recording import Wording
from shop.pricing.quote import Delivery, PricedLine, Quote, quote
from shop.pricing.stored import line_from_json
from shop.pricing.terms import Line
from shop.promotions.limits import exchange_uses
from shop.promotions.till import Till


@dataclass(frozen=True)
class Amendment:
    # New quantities by product id; 0 removes, and products left out stay as they are.
    quantities: Mapping[int, int] = field(default_factory=dict)
    # Move all that is in the household's cart into the order too.
    with_cart: bool = False
    slot: str = ""
    address: Address | None = None
    age_confirmed: bool = False


@dataclass(frozen=True)
class Draft:
    """The order as it would be."""

    quote: Quote
    wordings: list[Wording]
    min_age: int
    address: str
    postcode: str

    @property
    def lines(self) -> list[tuple[Wording, PricedLine]]:
        return list(zip(self.wordings, self.quote.lines, strict=True))


def preview_amendment(order: Order, amendment: Amendment, now: datetime) -> Draft:
    require_changeable(order, now)
    cart = Cart.objects.filter(household=order.household_id).first()
    wanted = _wanted(order, amendment, cart)
    products = Product.objects.for_pricing().in_bulk(wanted)
    if opening := _new_opening(order, amendment, now):
        require_place(opening)
    return _draft(order, wanted, products, opening, amendment.address, now)


@transaction.atomic
def amend_order(
    order: Order, amendment: Amendment, now: datetime, *, version: int, total: int
) -> Order:
    """`version` is the order's when the shopper saw it, and `total` the new one that they saw."""
    carts = lock(Cart.objects.filter(household=order.household_id)) if amendment.with_cart else []
    order = lock_order(order)
    require_changeable(order, now, version)
    wanted = _wanted(order, amendment, carts[0] if carts else None)

    if opening := _new_opening(order, amendment, now):
        recording.set_slot(order, book_slot(opening, instead_of=order.slot_id), opening)
    draft = _draft(order, wanted, recording.lock_products(wanted), opening, amendment.address, now)
    if draft.min_age > order.min_age:
        recording.require_age(draft.min_age, confirmed=amendment.age_confirmed)
    recording.require_total(draft.quote, total)

    exchange_uses(order.household_id, order.promotion_ids(), {o.id for o in draft.quote.offers})
    confirmed = order.quantities()
    reserve({pk: quantity - confirmed[pk] for pk, quantity in wanted.items()})
    order.discounts.all().delete()
    order.lines.all().delete()
    order.address, order.postcode = draft.address, draft.postcode
    order.min_age, order.version = draft.min_age, order.version + 1
    recording.record_quote(order, draft.quote, draft.wordings)
    for cart in carts:
        empty_cart(cart, keep_codes=True)
    record_evidence([order.household_id])
    order.refresh_from_db()
    notify(order, "amended")
    return order


def _new_opening(order: Order, amendment: Amendment, now: datetime) -> Opening | None:
    """Choosing the order's own slot is no move: it keeps the fee and cut-off that were agreed."""
    opening = find_opening(amendment.slot, now) if amendment.slot else None
    return None if opening is None or opening.is_for(order.slot) else opening


def _wanted(order: Order, amendment: Amendment, cart: Cart | None) -> dict[int, int]:
    wanted = Counter({**order.quantities(), **amendment.quantities})
    if amendment.with_cart and cart:
        wanted.update(cart.quantities())
    if not +wanted:
        raise Refusal("order_empty", _("That would leave nothing. Cancel the order instead."))
    recording.require_room(len(+wanted))
    return dict(wanted)


def _draft(
    order: Order,
    wanted: Mapping[int, int],
    products: Mapping[int, Product],
    opening: Opening | None,
    address: Address | None,
    now: datetime,
) -> Draft:
    where = order.address, order.postcode
    if (opening or address) and (window := opening or order.slot):
        where = recording.destination(order, window.method, address)
    till = Till(now, order.household_id, held=order.promotion_ids())
    require_available({products[pk]: each for pk, each in wanted.items()}, order.quantities())

    # Oldest units first, so that lowering a quantity takes back those added last.
    left = dict(wanted)
    parts: list[tuple[Line, Wording]] = []
    for stored in order.lines.all():
        line = stored.as_confirmed()
        if kept := min(line.quantity, left[line.product_id]):
            left[line.product_id] -= kept
            wording = Wording(stored.name, stored.size, stored.sold_by)
            parts.append((_still_offered(replace(line, quantity=kept), till), wording))
    if any(left.values()) and till.shop.prices_include_tax != order.tax_included:
        message = _("Our prices now show tax in another way. Please place a new order for more.")
        raise Refusal("tax_changed", message)
    for pk, added in left.items():
        if added:
            _add(parts, till.line(products[pk], added, order.codes), Wording.of(products[pk]))

    fee = opening.fee if opening else order.slot_fee
    priced = _price(order, [line for line, _wording in parts], fee, till)
    # A minimum that was raised since must not stand in the way of a small change.
    recording.require_minimum(priced, min(till.shop.minimum_order, order.subtotal))
    min_age = max(products[pk].min_age or 0 for pk, quantity in wanted.items() if quantity)
    return Draft(priced, [wording for _line, wording in parts], min_age, *where)


def _still_offered(line: Line, till: Till) -> Line:
    return replace(line, offers=tuple(filter(till.can_keep, line.offers)))


def _price(order: Order, lines: Sequence[Line], fee: int, till: Till) -> Quote:
    """A recall costs nobody an offer: what it struck off still counts, wherever that helps."""
    delivery = Delivery(fee, order.delivery_tax_rate)
    alone = quote(lines, tax_included=order.tax_included, delivery=delivery)
    if not order.withdrawn:
        return alone
    struck = [_still_offered(line_from_json(terms), till) for terms in order.withdrawn]
    whole = quote([*lines, *struck], tax_included=order.tax_included, delivery=delivery)
    helped = replace(whole, lines=whole.lines[: len(lines)])
    return helped if helped.total < alone.total else alone


def _add(parts: list[tuple[Line, Wording]], added: Line, wording: Wording) -> None:
    """Units on the same terms as confirmed ones join their line, which is rounded once."""
    for index, (line, named) in enumerate(parts):
        if line.product_id == added.product_id and replace(added, quantity=line.quantity) == line:
            parts[index] = replace(line, quantity=line.quantity + added.quantity), named
            return
    parts.append((added, wording))
