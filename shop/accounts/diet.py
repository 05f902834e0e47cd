from collections.abc import Collection, Mapping

from django.db import transaction

from shop.accounts.evidence import record_evidence
from shop.accounts.models import Household
from shop.core.locks import lock_one

FIELDS = ["allergens", "diets", "sensitive_opt_ins"]

Ticks = Mapping[str, Collection[str]]


@transaction.atomic
def set_diet(household: Household, **chosen: Collection[str]) -> None:
    """Replace those of `FIELDS` that are given. They apply from the next request on."""
    stored = lock_one(Household.objects.all(), household.pk)
    for name, values in chosen.items():
        setattr(household, name, sorted(set(values)))
    household.save(update_fields=chosen)
    opt_ins = chosen.get("sensitive_opt_ins", stored.sensitive_opt_ins)
    if stored.revision and {*opt_ins} != {*stored.sensitive_opt_ins}:
        record_evidence([household.pk])  # they decide what may shape its aisles


@transaction.atomic
def amend_diet(household: Household, shown: Ticks, ticked: Ticks) -> None:
    """Only what was ticked or unticked counts, so an old page undoes no other member's choice."""
    stored = lock_one(Household.objects.all(), household.pk)
    chosen = {}
    for name in FIELDS:
        before, after = set(shown[name]), set(ticked[name])
        chosen[name] = (set(getattr(stored, name)) - (before - after)) | (after - before)
    set_diet(household, **chosen)
