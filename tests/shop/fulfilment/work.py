"""Orders that are past their cut-off, and the staff who work on them."""

from datetime import timedelta

from django.contrib.auth.models import Permission
from django.utils import timezone

from shop.catalogue.models import Product
from shop.fulfilment.door import hand_over
from shop.fulfilment.picking import Pick, record_pick
from shop.orders.models import Order
from shop.payments.bills import Bill
from shop.payments.settling import Claim, Tender, refund_order
from tests import factories

CASH = Tender("cash")


def due_order(household, quantities, **fields):
    return factories.order(household, quantities, timezone.now() - timedelta(days=30), **fields)


def fresh(order):
    return Order.objects.get(pk=order.pk)


def staff(*codenames):
    user = factories.user(is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
    return user


def pick(order, product, quantity, *, short=False, instead=None, of=0):
    chosen = Pick(quantity, short, instead and instead.pk, of)
    return record_pick(order, {product.pk: chosen}, timezone.now())


def deliver(order, tender=CASH, now=None):
    total = fresh(order).payable
    return hand_over(order, tender, staff(), now or timezone.now(), total=total, age_checked=True)


def refund(order, quantities, tender=CASH, now=None, **claim):
    order = fresh(order)
    supplies = {order.supplies.get(product=each).pk: n for each, n in quantities.items()}
    now = now or timezone.now()
    refund_order(order, Claim(supplies, **claim), tender, staff(), now, version=order.version)
    return Bill(fresh(order))


def shelf(product):
    """On hand, and reserved."""
    return Product.objects.values_list("stock", "reserved").get(pk=product.pk)
