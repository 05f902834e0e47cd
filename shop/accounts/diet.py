from collections.abc import Collection

from shop.accounts.models import Household

FIELDS = ["allergens", "diets", "sensitive_opt_ins"]


def set_diet(household: Household, **chosen: Collection[str]) -> None:
    """Replace those of `FIELDS` that are given. They apply from the next request on."""
    for name, values in chosen.items():
        setattr(household, name, sorted(set(values)))
    household.save(update_fields=chosen)
