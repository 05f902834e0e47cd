"""One household becomes part of another. Its row stays, empty, so that files can still name it."""

from django.db.models import F, QuerySet, Value
from django.db.models.functions import Concat, Right
from django.utils.translation import gettext as _

from shop.accounts.evidence import record_evidence
from shop.accounts.models import Household, User
from shop.accounts.signals import households_merging, personalisation_stopped
from shop.cart.models import Cart
from shop.cart.services import adopt_cart
from shop.core.errors import Refusal
from shop.core.locks import lock
from shop.orders.models import Order
from shop.promotions.models import Usage
from shop.standing.models import StandingOrder
from shop.standing.schedule import standing_of

# Lists of what a household avoids. Whoever moves takes them along, so nobody loses a warning.
AVOIDED = ["allergens", "diets", "unwanted", "never_substitute"]


def lock_households(*ids: int) -> list[Household]:
    """With their carts, in the order asked for."""
    lock(Cart.objects.filter(household__in=ids))
    found = {each.pk: each for each in lock(Household.objects.filter(pk__in=ids))}
    if found.keys() != set(ids):
        raise Refusal("household_changed", _("The household has just changed. Please try again."))
    return [found[pk] for pk in ids]


def absorb(source: Household, target: Household, owner: User) -> None:
    """All but the cart. Both are locked. The source's orders stay the owner's, if they leave."""
    _move_standing_order(source, target)
    _move_addresses(source, target)
    _move_orders(source, target, owner)
    households_merging.send(Household, source=source, target=target)
    take_on_precautions(target, source)
    target.name = target.name or source.name
    target.save(update_fields=["name"])

    source.aliases.update(merged_into=target, brought_by=owner)
    source.merged_into, source.brought_by, source.personalised = target, owner, False
    source.save(update_fields=["merged_into", "brought_by", "personalised"])
    personalisation_stopped.send(Household, household_id=source.pk)
    record_evidence([source.pk])  # so that a fit under way is not saved
    if target.orders.exists():
        record_evidence([target.pk])


def take_on_precautions(household: Household, other: Household) -> None:
    for name in AVOIDED:
        setattr(household, name, sorted({*getattr(household, name), *getattr(other, name)}))
    household.allow_substitutes &= other.allow_substitutes
    household.save(update_fields=[*AVOIDED, "allow_substitutes"])


def merge_carts(source: Household, target: Household) -> None:
    """After `lock_households`."""
    if cart := Cart.objects.filter(household=source).first():
        Cart.objects.filter(pk=cart.pk).update(household=None)
        if adopt_cart(cart.pk, target.pk):
            message = _("The two carts do not fit into one. Please take something out of yours.")
            raise Refusal("cart_full", message)


def _move_standing_order(source: Household, target: Household) -> None:
    if standing := standing_of(source):
        if standing_of(target):
            message = _("Both households have a standing order. Please end one of them first.")
            raise Refusal("two_standing_orders", message)
        StandingOrder.objects.filter(household=target).delete()
        StandingOrder.objects.filter(pk=standing.pk).update(household=target)
    StandingOrder.objects.filter(household=source).delete()


def _move_addresses(source: Household, target: Household) -> None:
    known = {address.label: address for address in target.addresses.all()}
    for address in source.addresses.all():
        if twin := known.get(address.label):
            StandingOrder.objects.filter(address=address).update(address=twin)
            address.delete()
    source.addresses.update(household=target)


def _move_orders(source: Household, target: Household, owner: User) -> None:
    orders: QuerySet[Order] = source.orders.all()
    lock(orders.only("pk", "household"))
    # Some old systems number each customer's orders from 1.
    orders.filter(number__in=target.orders.values("number")).update(
        number=Right(Concat(Value(f"{source.reference}/"), "number"), 100)
    )
    if not source.personalised:
        orders.update(left_out=True)
    orders.update(household=target, brought_by=owner)
    for usage in Usage.objects.filter(household=source):
        total, _new = Usage.objects.get_or_create(household=target, promotion_id=usage.promotion_id)
        Usage.objects.filter(pk=total.pk).update(orders=F("orders") + usage.orders)
        usage.delete()
