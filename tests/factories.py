"""Test data, made through the same functions as the shop's own. Money is in minor units."""

from datetime import UTC, datetime, time
from itertools import count

from django.contrib.auth.models import Group
from django.utils import timezone
from rest_framework.test import APIClient

from shop.accounts.evidence import record_evidence
from shop.accounts.models import User
from shop.cart.contents import Contents
from shop.cart.models import Cart
from shop.cart.services import set_quantity
from shop.catalogue.models import Brand, Category, Product
from shop.catalogue.services import save_brand, save_category, save_products
from shop.clients.tokens import issue_token, scopes_open_to
from shop.core.current import current_shop
from shop.core.models import Shop
from shop.delivery.models import Address, SlotPattern
from shop.delivery.slots import find_opening, openings
from shop.orders.checkout import Checkout, place_order, preview_checkout
from shop.orders.models import Order, OrderLine, Status
from shop.promotions.history import Editor
from shop.promotions.models import EDITABLE_FIELDS, Promotion, Via
from shop.promotions.services import editing_promotions
from shop.promotions.till import Till

PASSWORD = "a long test password"
LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)
_numbers = count(1)


def shop(**fields):
    Shop.objects.filter(pk=current_shop().pk).update(**fields)
    return current_shop()


def user(**fields):
    return User.objects.create_user(f"shopper{next(_numbers)}@example.com", PASSWORD, **fields)


def staff(role):
    made = user(is_staff=True)
    made.groups.add(Group.objects.get(name=role))
    return made


def api_client(user, scopes=None):
    """By default its token has every scope that the account can have."""
    _, secret = issue_token(user, scopes or scopes_open_to(user))
    return APIClient(headers={"Authorization": f"Bearer {secret}"})


def category(path):
    parent = None
    for name in path.split(" > "):
        found = Category.objects.filter(parent=parent, name=name).first()
        if found is None:
            save_category(found := Category(parent=parent, name=name))
        parent = found
    return parent


def brand(name):
    found = Brand.objects.filter(name=name).first()
    if found is None:
        save_brand(found := Brand(name=name))
    return found


def product(name="Milk", price=100, *, aisle="", maker="", **fields):
    made = unsaved_product(name, price, **fields)
    made.category = category(aisle) if aisle else None
    made.brand = brand(maker) if maker else None
    [saved] = save_new([made])
    return saved


def unsaved_product(name, price=100, **fields):
    fields.setdefault("sku", f"SKU{next(_numbers)}")
    return Product(name=name, price=price, **fields)


def save_new(products):
    save_products(products, [], LONG_AGO)
    saved = Product.objects.for_pricing().filter(pk__in=[each.pk for each in products])
    return list(saved.order_by("pk"))


def edit(product, now=None, **fields):
    for name, value in fields.items():
        setattr(product, name, value)
    save_products([product], fields, now or timezone.now())
    return Product.objects.for_pricing().get(pk=product.pk)


def save_promotion(promotion):
    """Unchecked, so that a test can make any state."""
    with editing_promotions(Editor(None, Via.IMPORT), [promotion.pk]):
        promotion.save(update_fields=EDITABLE_FIELDS if promotion.pk else None)


def promotion(kind="percent_off", products=(), *, categories=(), brands=(), **fields):
    fields = {"name": f"Offer {next(_numbers)}", "created_at": LONG_AGO} | fields
    made = Promotion(kind=kind, **fields)
    made.full_clean()
    save_promotion(made)
    made.products.set(products)
    made.categories.set(categories)
    made.brands.set(brands)
    return made


def slot_pattern(**fields):
    """Every day from 09:00 to 11:00, with its cut-off at 22:00 the day before."""
    usual = {"weekdays": list(range(7)), "starts": time(9), "ends": time(11), "capacity": 50}
    return SlotPattern.objects.create(**usual | fields)


def address(household, **fields):
    usual = {"recipient": "Flat 1", "street": "1 Test Street", "city": "Town", "postcode": "10115"}
    return Address.objects.create(household=household, **usual | fields)


def cart(household, quantities):
    made = Cart.objects.get_or_create(household=household)[0]
    for each, quantity in quantities.items():
        set_quantity(made, each, quantity)
    return made


def checkout(household, now=None, slot=None, **fields):
    """What the checkout page would send for the cart as it is now; by default the last slot."""
    now = now or timezone.now()
    if not SlotPattern.objects.exists():
        slot_pattern()
    opening = find_opening(slot, now) if slot else openings(now)[-1]
    own = Cart.objects.get(household=household)
    seen = preview_checkout(own, Contents.of(own, Till(now, household.pk)), opening)
    fields.setdefault("address", household.addresses.first() or address(household))
    return Checkout(opening.key, seen.cart_token, seen.quote.total, **fields)


def order(household, quantities, now=None, **fields):
    now = now or timezone.now()
    cart(household, quantities)
    placed = place_order(household, checkout(household, now, **fields), now)
    return Order.objects.get(pk=placed.pk)


def past_order(household, day, quantities):
    made = Order.objects.create(
        household=household, day=day, status=Status.IMPORTED, currency="USD", subtotal=0, total=0
    )
    OrderLine.objects.bulk_create(
        OrderLine(
            order=made,
            product=each,
            name=each.name,
            sold_by=each.sold_by,
            quantity=quantity,
            subtotal=0,
            total=0,
        )
        for each, quantity in quantities.items()
    )
    record_evidence([household.pk])
    household.refresh_from_db()
    return made
