"""A household's rows go when it opts out of personalisation, or merges into another."""

from typing import Any

from django.dispatch import receiver

from recommender.results.models import Encounter, Participant
from shop.accounts.models import Household
from shop.accounts.signals import households_merging, personalisation_stopped


@receiver(personalisation_stopped)
def forget(household_id: int, **kwargs: Any) -> None:
    Encounter.objects.filter(household=household_id).delete()
    Participant.objects.filter(household=household_id).delete()


@receiver(households_merging)
def forget_merged(source: Household, **kwargs: Any) -> None:
    forget(source.pk)
