"""What the shop may learn from. Each change raises the revision, so a fit under way is dropped."""

from django.db import transaction

from shop.accounts.evidence import record_evidence
from shop.accounts.models import Household
from shop.accounts.signals import personalisation_stopped
from shop.core.locks import lock_one
from shop.orders.lifecycle import lock_order
from shop.orders.models import Order


@transaction.atomic
def set_personalised(household: Household, *, personalised: bool) -> None:
    stored = lock_one(Household.objects.all(), household.pk)
    household.personalised = personalised
    if stored.personalised == personalised:
        return
    household.save(update_fields=["personalised"])
    if not personalised:
        personalisation_stopped.send(Household, household_id=household.pk)
    if stored.revision:
        record_evidence([household.pk])


@transaction.atomic
def set_left_out(order: Order, *, left_out: bool) -> None:
    order = lock_order(order)
    if order.left_out != left_out:
        order.left_out = left_out
        order.save(update_fields=["left_out"])
        record_evidence([order.household_id])
