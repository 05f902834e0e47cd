from itertools import count
from typing import Any

from django.dispatch import receiver

from shop.accounts.models import Household
from shop.accounts.signals import households_merging


@receiver(households_merging)
def move_lists(source: Household, target: Household, **kwargs: Any) -> None:
    """A list whose name is taken gets a number. Where words are meant twice, the target's stand."""
    taken = set(target.lists.values_list("name", flat=True))
    for saved in source.lists.all():
        numbered = (f"{saved.name[:54]} ({number})" for number in count(2))
        if saved.name in taken:
            saved.name = next(name for name in numbered if name not in taken)
        taken.add(saved.name)
        saved.household = target
        saved.save()
    source.corrections.exclude(key__in=target.corrections.values("key")).update(household=target)
    source.corrections.all().delete()
