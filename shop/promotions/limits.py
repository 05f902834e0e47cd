"""Limits count orders: an order uses a promotion once, however many units it covers."""

from collections.abc import Set

from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from shop.core.errors import Refusal
from shop.core.locks import lock
from shop.core.statements import statement
from shop.promotions.models import Promotion, Usage


def used_up(household_id: int | None) -> set[int]:
    """The promotions that this household, or everyone together, can use no more."""
    return {pk for (pk,) in _used_up(household_id)}


@statement
def _used_up(household_id: int | None) -> QuerySet[Promotion, tuple[int]]:
    spent = Promotion.objects.filter(times_used__gte=F("limit_total")).values_list("pk")
    own = Usage.objects.filter(
        household=household_id, orders__gte=F("promotion__limit_per_household")
    )
    return spent.union(own.values_list("promotion"))


def exchange_uses(household_id: int, before: Set[int], after: Set[int]) -> None:
    """One order goes from using some promotions to using others.

    The caller has locked the household, which guards the limits per household.
    """
    taken, released = after - before, before - after
    promotions = {each.pk: each for each in lock(Promotion.objects.filter(pk__in=taken | released))}
    for pk in taken:
        promotion = promotions.get(pk)
        if promotion is None or promotion.times_used == promotion.limit_total:
            raise Refusal("offer_used_up", _("An offer has just run out. Please check the total."))
    Usage.objects.bulk_create(
        [Usage(household_id=household_id, promotion_id=pk) for pk in taken], ignore_conflicts=True
    )
    for ids, change in ((taken, 1), (released, -1)):
        if ids:
            Promotion.objects.filter(pk__in=ids).update(times_used=F("times_used") + change)
            usage = Usage.objects.filter(household=household_id, promotion__in=ids)
            usage.update(orders=F("orders") + change)
