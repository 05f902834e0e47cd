"""What the recommender does when a household stops personalisation, or joins another."""

from typing import Any

from django.db.models import Exists, OuterRef
from django.dispatch import receiver

from recommender.models import StockCorrection, StoredHouseholdFit
from shop.accounts.models import Household
from shop.accounts.signals import households_merging, personalisation_stopped


@receiver(personalisation_stopped)
def forget(household_id: int, **kwargs: Any) -> None:
    """The household's trees go with its fit."""
    StoredHouseholdFit.objects.filter(pk=household_id).delete()
    StockCorrection.objects.filter(household=household_id).delete()


@receiver(households_merging)
def move_stock_corrections(source: Household, target: Household, **kwargs: Any) -> None:
    if not target.personalised:
        return
    twins = target.stock_corrections.filter(product=OuterRef("product"), day=OuterRef("day"))
    source.stock_corrections.exclude(Exists(twins)).update(household=target)
