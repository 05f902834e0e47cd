"""A household's rows go when it stops personalisation, as one that merges into another does."""

from typing import Any

from django.dispatch import receiver

from recommender.results.models import Encounter, Participant
from shop.accounts.signals import personalisation_stopped


@receiver(personalisation_stopped)
def forget(household_id: int, **kwargs: Any) -> None:
    Encounter.objects.filter(household=household_id).delete()
    Participant.objects.filter(household=household_id).delete()
