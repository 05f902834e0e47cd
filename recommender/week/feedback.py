"""What a household tells the shop about its suggestions."""

from datetime import date

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from recommender.advisor import QUIET
from recommender.models import StockCorrection
from shop.accounts.evidence import record_evidence
from shop.accounts.models import Household
from shop.catalogue.models import Product
from shop.core.errors import Refusal
from shop.core.locks import lock_one

MAX_UNWANTED = 1000
MAX_STOCK_CORRECTIONS = 1000


@transaction.atomic
def set_still_have(household: Household, product: Product, today: date, *, has: bool) -> None:
    """Taking it back forgets only what was said in the last few days."""
    is_personalised = lock_one(Household.objects.all(), household.pk).personalised
    if has and not is_personalised:
        raise Refusal("not_personalised", _("Personalisation is off, so we keep no such note."))
    if has:
        changed = household.stock_corrections.get_or_create(product=product, day=today)[1]
        surplus = household.stock_corrections.order_by("-pk")[MAX_STOCK_CORRECTIONS:]
        StockCorrection.objects.filter(pk__in=surplus).delete()
    else:
        changed = bool(_recent(household, today).filter(product=product).delete()[0])
    if changed:
        record_evidence([household.pk])


@transaction.atomic
def set_unwanted(household: Household, product: Product, *, unwanted: bool) -> None:
    others = [
        pk for pk in lock_one(Household.objects.all(), household.pk).unwanted if pk != product.pk
    ]
    if unwanted and len(others) >= MAX_UNWANTED:
        raise Refusal("too_many_unwanted", _("You can hide %d products at most.") % MAX_UNWANTED)
    household.unwanted = [*others, product.pk] if unwanted else others
    household.save(update_fields=["unwanted"])


def recently_corrected(household: Household, today: date) -> list[int]:
    return list(_recent(household, today).values_list("product", flat=True))


def _recent(household: Household, today: date) -> QuerySet[StockCorrection]:
    return household.stock_corrections.filter(day__gt=today - QUIET)
