"""Recalling a product.

Each step is a transaction of its own, which keeps the order of locks and keeps the shop trading.
The first stops all selling, picking and handing over, so the later ones miss nothing. Every step
does only what is still undone.
"""

from datetime import date, datetime

from django.db import transaction
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from shop.accounts.models import User
from shop.cart.models import Cart, CartLine
from shop.catalogue.models import Product
from shop.catalogue.services import lock_catalogue, save_products
from shop.catalogue.signals import product_recalled
from shop.core.current import current_shop
from shop.core.locks import lock, lock_one
from shop.mail.outbox import queue_mail
from shop.recalls.models import Recall
from shop.recalls.reach import contacts, orders_holding, orders_received, require_period
from shop.recalls.withdrawal import withdraw


def recall_product(
    product: Product, first_day: date, last_day: date, advice: str, by: User, now: datetime
) -> Recall:
    """Run again, it widens the product's recall to these days, and mails nobody twice."""
    require_period(first_day, last_day)
    recall = _stop_selling(product, first_day, last_day, advice, by, now)
    _empty_carts(product)
    for order in orders_holding(product):
        withdraw(recall, order, now)
    _warn(recall)
    return recall


@transaction.atomic
def lift_recall(recall: Recall, now: datetime) -> Recall:
    """The product can be put on sale again, which is left to staff once they have recounted it."""
    lock_catalogue()
    recall = lock_one(Recall.objects.all(), recall.pk)
    if recall.lifted_at is None:
        recall.lifted_at = now
        recall.save(update_fields=["lifted_at"])
        recall.product.recalled = False
        save_products([recall.product], ["recalled"], now)
    return recall


@transaction.atomic
def _stop_selling(
    product: Product, first_day: date, last_day: date, advice: str, by: User, now: datetime
) -> Recall:
    lock_catalogue()
    new = Recall(product=product, first_day=first_day, last_day=last_day, started_at=now, by=by)
    recall = product.recalls.filter(lifted_at=None).first() or new
    recall.first_day = min(recall.first_day, first_day)
    recall.last_day = max(recall.last_day, last_day)
    recall.advice = advice
    recall.save()
    # Before the product is locked, so that receivers can lock rows that come before it.
    product_recalled.send(Product, product=product)
    product.on_sale, product.recalled = False, True
    save_products([product], ["on_sale", "recalled"], now)
    return recall


@transaction.atomic
def _empty_carts(product: Product) -> None:
    carts = lock(Cart.objects.filter(lines__product=product))
    CartLine.objects.filter(cart__in=carts, product=product).delete()


@transaction.atomic
def _warn(recall: Recall) -> None:
    recall = lock_one(Recall.objects.all(), recall.pk)
    orders = orders_received(recall.product, recall.first_day, recall.last_day)
    unwarned = contacts(orders.exclude(household__in=recall.mailed.all()))
    shop = current_shop()
    words = {"shop": shop.name, "product": recall.product.title}
    subject = _("%(shop)s: product recall, %(product)s") % words
    for contact in unwarned:
        context = {"shop": shop, "recall": recall, "orders": contact.orders}
        for email in contact.emails:
            queue_mail(email, subject, render_to_string("recalls/received.txt", context))
    recall.mailed.add(*(contact.household for contact in unwarned if contact.emails))
