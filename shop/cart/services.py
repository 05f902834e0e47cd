"""Changes to a cart. A cart reserves nothing: stock is taken when the order is placed."""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import islice

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils.translation import gettext as _

from shop.cart.models import Cart, CartLine
from shop.catalogue.models import Product
from shop.catalogue.stock import shortage
from shop.core.errors import Refusal
from shop.core.locks import lock, locking
from shop.core.statements import statement
from shop.promotions.models import normal_code
from shop.promotions.till import MAX_CODES, Till

MAX_LINES = 300
REMEMBERED_TAPS = 100

# Sent with the `products` of which a shopper has just put more in their cart.
added_to_cart = Signal()


def set_quantity(cart: Cart, product: Product, quantity: int) -> None:
    set_quantities(cart, {product: quantity})


@transaction.atomic
def set_quantities(cart: Cart, wanted: Mapping[Product, int]) -> None:
    """All or none. 0 removes, and products left out stay as they are."""
    _set(cart, wanted, _locked_quantities(cart))


@transaction.atomic
def step_quantity(cart: Cart, product: Product, steps: int, key: int = 0) -> None:
    """One tap of plus or minus. It is relative, so that taps from two tabs both count.

    A tap with a `key` counts once, however often it is sent.
    """
    stored = _locked(cart)
    if key in stored.taps:
        return
    if key:
        stored.taps = [*stored.taps, key][-REMEMBERED_TAPS:]
        stored.save(update_fields=["taps"])
    held = stored.quantities()
    before = held.get(product.pk, 0)
    wanted = max(0, before + steps * product.step)
    if steps < 0 or before < product.available:
        wanted = min(wanted, product.available)
    _set(cart, {product: wanted}, held)


@transaction.atomic
def remove_products(cart: Cart, product_ids: Collection[int]) -> None:
    _locked(cart).lines.filter(product__in=product_ids).delete()


@transaction.atomic
def top_up(cart: Cart, wanted: Mapping[Product, int]) -> list[str]:
    """Have at least these quantities in the cart, so doing it twice is harmless.

    Returns what fell short, in words; the rest is added.
    """
    held = _locked_quantities(cart)
    raised, problems = {}, []
    for product, quantity in wanted.items():
        if problem := shortage(product, quantity):
            problems.append(problem)
        if (possible := min(quantity, product.available)) > held.get(product.pk, 0):
            raised[product.pk] = possible
    _require_room(held, raised)
    _write(cart, raised)
    added_to_cart.send(Cart, products=[each for each in wanted if each.pk in raised])
    return problems


@transaction.atomic
def add_code(cart: Cart, code: str, till: Till) -> None:
    codes = list(dict.fromkeys(_locked(cart).codes + till.require_codes([code])))
    if len(codes) > MAX_CODES:
        raise Refusal("too_many_codes", _("A cart takes %d codes at most.") % MAX_CODES)
    cart.codes = codes
    cart.save(update_fields=["codes"])


@transaction.atomic
def remove_code(cart: Cart, code: str) -> None:
    cart.codes = [each for each in _locked(cart).codes if each != normal_code(code)]
    cart.save(update_fields=["codes"])


@transaction.atomic
def empty_cart(cart: Cart, *, keep_codes: bool = False) -> None:
    stored = _locked(cart)
    cart.generation, cart.codes = stored.generation + 1, stored.codes if keep_codes else []
    cart.save(update_fields=["generation", "codes"])
    cart.lines.all().delete()


@transaction.atomic
def adopt_cart(guest_cart_id: int, household_id: int) -> int:
    """On sign-in. A product that is in both carts keeps the greater quantity, not the sum.

    Returns how many of the guest's products found no room.
    """
    own_id = Cart.objects.get_or_create(household_id=household_id)[0].pk
    carts = {cart.pk: cart for cart in lock(Cart.objects.filter(pk__in=[own_id, guest_cart_id]))}
    own, guest = carts[own_id], carts.get(guest_cart_id)
    if guest is None or guest.household_id is not None:
        return 0
    merged = Counter(own.quantities()) | Counter(guest.quantities())
    _write(own, dict(islice(merged.items(), MAX_LINES)))
    own.codes = list(dict.fromkeys(guest.codes + own.codes))[:MAX_CODES]
    own.save(update_fields=["codes"])
    guest.delete()
    return max(0, len(merged) - MAX_LINES)


@statement
def _lock_cart(pk: int) -> QuerySet[Cart]:
    return locking(Cart.objects.filter(pk=pk))


def _locked(cart: Cart) -> Cart:
    # A guest's is gone if they have just signed in from another tab.
    if not (found := _lock_cart(cart.pk)):
        raise Refusal("cart_changed", _("Your cart has changed. Please try again."))
    return found[0]


def _locked_quantities(cart: Cart) -> dict[int, int]:
    return _locked(cart).quantities()


def _set(cart: Cart, wanted: Mapping[Product, int], held: Mapping[int, int]) -> None:
    for product, quantity in wanted.items():
        if quantity > held.get(product.pk, 0) and (problem := shortage(product, quantity)):
            raise Refusal("unavailable", problem)
    removed = {product.pk for product, quantity in wanted.items() if not quantity}
    kept = {product.pk: quantity for product, quantity in wanted.items() if quantity}
    _require_room({pk: held[pk] for pk in held.keys() - removed}, kept)
    if removed:
        cart.lines.filter(product__in=removed).delete()
    _write(cart, kept)
    added_to_cart.send(Cart, products=[p for p in wanted if wanted[p] > held.get(p.pk, 0)])


def _require_room(held: Mapping[int, int], changes: Mapping[int, int]) -> None:
    if len(held.keys() | changes.keys()) > MAX_LINES:
        raise Refusal("cart_full", _("A cart holds %d different products at most.") % MAX_LINES)


def _write(cart: Cart, quantities: Mapping[int, int]) -> None:
    CartLine.objects.bulk_create(
        [CartLine(cart=cart, product_id=pk, quantity=amount) for pk, amount in quantities.items()],
        update_conflicts=True,
        unique_fields=["cart", "product"],
        update_fields=["quantity"],
    )
