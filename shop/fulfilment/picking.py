"""Recording what was taken from the shelves for an order."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from fractions import Fraction

from django.db import transaction
from django.utils.translation import gettext as _

from shop.accounts.evidence import record_evidence
from shop.catalogue.display import quantity_label
from shop.catalogue.models import Product
from shop.catalogue.stock import reserve, restock
from shop.core.current import current_shop
from shop.core.errors import Refusal
from shop.fulfilment.substitutes import Substitutes
from shop.orders.lifecycle import lock_order, require_open, revise
from shop.orders.models import OPEN, Order, Status, Supply
from shop.orders.recording import lock_products
from shop.orders.supplies import Item, amount_payable, items_of
from shop.pricing.supply import charge_substitute, charge_supplied
from shop.pricing.terms import Line

# A real weight, as a share of the one ordered. Beyond these it is likelier a slip of the finger.
LIGHTEST, HEAVIEST = Fraction(1, 2), Fraction(3, 2)


@dataclass(frozen=True)
class Pick:
    """All that goes in the box for one ordered product, in pieces or grams."""

    quantity: int
    # The shelf ran out. It needs saying only of a weight, which may just be a little low.
    short: bool = False
    substitute_id: int | None = None
    substitute_quantity: int = 0

    @classmethod
    def recorded(cls, item: Item) -> "Pick | None":
        if item.picked is None:
            return None
        if other := item.substitute:
            return cls(item.picked, item.short, other.product_id, other.quantity)
        return cls(item.picked, item.short)


def can_pick(order: Order, now: datetime) -> bool:
    return order.status in OPEN and not order.can_change(now)


@transaction.atomic
def record_pick(order: Order, picks: Mapping[int, Pick], now: datetime) -> Order:
    """By product id. Each replaces any earlier pick of its product, so twice is as good as once."""
    order = lock_order(order)
    require_open(order)
    if not can_pick(order, now):
        raise Refusal("before_cutoff", _("The household can change this order until its cut-off."))
    apply_picks(order, picks)
    return order


def apply_picks(order: Order, picks: Mapping[int, Pick]) -> None:
    """For an open order that the caller has locked."""
    items = items_of(order)
    if not picks.keys() <= items.keys():
        raise Refusal("not_in_order", _("That product is not in this order."))
    checked = {pk: _checked(items[pk], pick) for pk, pick in picks.items()}
    changed = {pk: pick for pk, pick in checked.items() if pick != Pick.recorded(items[pk])}
    if not changed:
        return
    earlier = [supply for pk in changed for supply in items[pk].supplies]
    substitutes = {pick.substitute_id for pick in changed.values() if pick.substitute_id}
    shelves = _Shelves({*changed, *substitutes, *(supply.product_id for supply in earlier)})
    for supply in earlier:
        shelves.put_back(supply)
    supplies = {pk: _supply(order, items[pk], pick, shelves) for pk, pick in changed.items()}
    rules = Substitutes(order)
    for pk, pick in changed.items():
        if pick.substitute_id:
            other = shelves.products[pick.substitute_id]
            supplies[pk].append(_substitute(rules, items[pk], pick, other, shelves))

    shelves.save()
    Supply.objects.filter(pk__in=[supply.pk for supply in earlier]).delete()
    Supply.objects.bulk_create(supply for each in supplies.values() for supply in each)
    items |= {pk: Item(items[pk].lines, each) for pk, each in supplies.items()}
    revise(order, status=Status.PREPARING, charged=amount_payable(order, items.values()))
    record_evidence([order.household_id])
    order.refresh_from_db()


class _Shelves:
    """The locked products' stock, changed here pick by pick and saved at once."""

    def __init__(self, product_ids: set[int]) -> None:
        self.products = lock_products(product_ids)
        self.on_hand: Counter[int] = Counter()
        self.reserved: Counter[int] = Counter()

    def put_back(self, supply: Supply) -> None:
        self._move(self.products[supply.product_id], supply.off_hand)

    def release(self, product: Product, quantity: int) -> None:
        product.reserved -= quantity
        self.reserved[product.pk] -= quantity

    def take(self, product: Product, quantity: int) -> int:
        """Returns how much of it the stock figure had."""
        taken = min(quantity, product.stock or 0)
        self._move(product, -taken)
        return taken

    def save(self) -> None:
        reserve(self.reserved)
        restock(self.on_hand)

    def _move(self, product: Product, change: int) -> None:
        if product.stock is not None:
            product.stock += change
            self.on_hand[product.pk] += change


def _checked(item: Item, pick: Pick) -> Pick:
    """With `short` set wherever it goes without saying."""
    words = {
        "picked": quantity_label(pick.quantity, item.sold_by),
        "ordered": item.ordered_label,
        "product": item.name,
    }
    evident = not item.weighed or not pick.quantity or bool(pick.substitute_id)
    short = pick.quantity < item.ordered and (pick.short or evident)
    if not item.weighed and pick.quantity > item.ordered:
        raise Refusal("too_many", _("Only %(ordered)s of %(product)s were ordered.") % words)
    if not short and not LIGHTEST <= Fraction(pick.quantity, item.ordered) <= HEAVIEST:
        message = _("%(picked)s is far from the %(ordered)s of %(product)s that were ordered.")
        advice = _("Check the weight, or record a shortage.")
        raise Refusal("implausible_weight", f"{message % words} {advice}")
    if pick.substitute_id and not short:
        raise Refusal("nothing_missing", _("Nothing of %(product)s is missing.") % words)
    if bool(pick.substitute_id) != bool(pick.substitute_quantity):
        raise Refusal("substitute_unclear", _("Give both the substitute and how much of it."))
    return replace(pick, short=short)


def _supply(order: Order, item: Item, pick: Pick, shelves: _Shelves) -> list[Supply]:
    product = shelves.products[item.product_id]
    if product.recalled and pick.quantity:
        raise Refusal("recalled", _("%s has been recalled.") % item.name)
    if not item.supplies:
        shelves.release(product, item.ordered)
    charges = charge_supplied(item.agreed, pick.quantity, tax_included=order.tax_included)
    return [
        Supply(
            order=order,
            line=line,
            product=product,
            name=line.name,
            sold_by=line.sold_by,
            short=pick.short,
            # What was not on the shelf is written off, so that nobody can order it again.
            off_hand=shelves.take(product, line.quantity if pick.short else charge.quantity),
            price=line.price or 0,
            tax_rate=line.tax_rate,
            **asdict(charge),
        )
        for line, charge in zip(item.lines, charges, strict=True)
    ]


def _substitute(
    rules: Substitutes, item: Item, pick: Pick, other: Product, shelves: _Shelves
) -> Supply:
    order, quantity = rules.order, pick.substitute_quantity
    boxed = item.substitute
    # One that is in the box already stays there, whatever has become of its product since.
    if not (boxed and boxed.product_id == other.pk and quantity <= boxed.quantity):
        if objection := rules.objection(shelves.products[item.product_id], other):
            raise Refusal("substitute_refused", objection)
        _require_spare(item, other, quantity)
    tax_rate = other.tax_rate_or(current_shop().tax_rate)
    line = Line(other.pk, other.price, quantity, other.per, tax_rate)
    charge = charge_substitute(line, item.agreed, pick.quantity, tax_included=order.tax_included)
    return Supply(
        order=order,
        line=item.lines[-1],
        is_substitute=True,
        product=other,
        name=other.title,
        sold_by=other.sold_by,
        off_hand=shelves.take(other, quantity),
        price=other.price,
        tax_rate=tax_rate,
        **asdict(charge),
    )


def _require_spare(item: Item, other: Product, quantity: int) -> None:
    words = {"product": other.title, "free": quantity_label(other.available, other.sold_by)}
    if item.weighed and other.weighed and quantity > HEAVIEST * item.ordered:
        message = _("That is far more of %(product)s than was ordered. Check the weight.")
        raise Refusal("implausible_weight", message % words)
    if quantity > other.available:
        message = _("Only %(free)s of %(product)s can be spared from other orders.")
        raise Refusal("unavailable", message % words)
