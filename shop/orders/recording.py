"""The steps that placing and amending an order share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from shop.cart.services import MAX_LINES
from shop.catalogue.models import Product
from shop.core.current import current_shop, format_money
from shop.core.errors import Refusal
from shop.core.locks import lock
from shop.delivery.addresses import require_deliverable, require_served
from shop.delivery.models import Address, Method, Slot
from shop.delivery.slots import Opening
from shop.orders.models import Discount, Order, OrderLine
from shop.pricing.quote import Quote
from shop.pricing.stored import offer_to_json


@dataclass(frozen=True, slots=True)
class Wording:
    """How an order line names its product."""

    name: str
    size: str
    sold_by: str

    @classmethod
    def of(cls, product: Product) -> "Wording":
        return cls(product.title, product.size, product.sold_by)


def lock_products(ids: Iterable[int]) -> dict[int, Product]:
    return {each.pk: each for each in lock(Product.objects.for_pricing().filter(pk__in=ids))}


def require_room(product_count: int) -> None:
    if product_count > MAX_LINES:
        raise Refusal("order_full", _("An order holds %d different products at most.") % MAX_LINES)


def require_minimum(quote: Quote, minimum: int) -> None:
    if quote.subtotal < minimum:
        words = {"minimum": format_money(minimum), "more": format_money(minimum - quote.subtotal)}
        message = _("The minimum order is %(minimum)s. Please add %(more)s more.")
        raise Refusal("below_minimum", message % words)


def require_age(min_age: int, *, confirmed: bool) -> None:
    if min_age and not confirmed:
        raise Refusal("age_not_confirmed", _("Please confirm that you are %d or older.") % min_age)


def require_total(quote: Quote, seen: int, changes: Sequence[str] = ()) -> None:
    """Nobody is charged what they have not seen."""
    if quote.total != seen or changes:
        words = {"now": format_money(quote.total), "seen": format_money(seen)}
        total = _("The total is now %(now)s, not %(seen)s.") % words if quote.total != seen else ""
        sentences = [*changes, total, _("Please check it and confirm again.")]
        raise Refusal("total_changed", " ".join(filter(None, sentences)))


def destination(order: Order, method: str, address: Address | None) -> tuple[str, str]:
    """Where the order is handed over, and the postcode if it is delivered there."""
    if method == Method.COLLECTION:
        return current_shop().collection_address, ""
    if address is None and order.postcode:
        require_served(order.postcode)
        return order.address, order.postcode
    address = require_deliverable(address, order.household_id)
    return address.label, address.postcode


def set_slot(order: Order, slot: Slot, opening: Opening) -> None:
    order.slot, order.cutoff_at, order.slot_fee = slot, opening.cutoff_at, opening.fee


def record_quote(order: Order, quote: Quote, wordings: Sequence[Wording]) -> None:
    """Save the order with these totals, lines and discounts."""
    order.subtotal, order.discount, order.saving = quote.subtotal, quote.discount, quote.saving
    order.delivery_fee, order.tax, order.total = quote.delivery_fee, quote.tax, quote.total
    order.save()
    terms = {
        offer: offer_to_json(offer)
        for offer in {offer for priced in quote.lines for offer in priced.line.offers}
    }
    lines = OrderLine.objects.bulk_create(
        OrderLine(
            order=order,
            product_id=priced.line.product_id,
            name=wording.name,
            size=wording.size,
            sold_by=wording.sold_by,
            quantity=priced.line.quantity,
            price=priced.line.price,
            was=priced.line.was,
            tax_rate=priced.line.tax_rate,
            offers=[terms[offer] for offer in priced.line.offers],
            subtotal=priced.subtotal,
            discount=priced.discount,
            tax=priced.tax,
            total=priced.total,
        )
        for priced, wording in zip(quote.lines, wordings, strict=True)
    )
    shares = [
        (line, share)
        for line, priced in zip(lines, quote.lines, strict=True)
        for share in priced.shares
    ]
    Discount.objects.bulk_create(
        Discount(
            order=order,
            line=line,
            promotion_id=share.offer.id,
            name=share.offer.name,
            amount=share.amount,
        )
        for line, share in (*shares, (None, quote.waiver))
        if share
    )
