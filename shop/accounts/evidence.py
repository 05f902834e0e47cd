"""The household revision: how the models above the shop learn that they are stale."""

from collections.abc import Collection

from django.db.models import F
from django.dispatch import Signal

from shop.accounts.models import Household
from shop.core.locks import lock

# The subject of the revision that an import of past orders advances.
HISTORY = "history"

# Sent inside the transaction, with `household_ids`.
evidence_changed = Signal()


def record_evidence(household_ids: Collection[int]) -> None:
    """Call it in the transaction that changes what these households are known to have bought."""
    households = Household.objects.filter(pk__in=household_ids)
    lock(households.only("pk"))
    households.update(revision=F("revision") + 1)
    evidence_changed.send(Household, household_ids=household_ids)
