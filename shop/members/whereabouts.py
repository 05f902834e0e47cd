"""Orders move between households, while files go on naming them as they were."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef

from shop.accounts.models import Household
from shop.members.models import DepartedOrder
from shop.orders.models import Order

# A household's reference, and an order's number.
OrderKey = tuple[str, str]


def current_keys(keys: Collection[OrderKey]) -> dict[OrderKey, OrderKey]:
    """Where a file's orders are now, by reference and number, if their household was absorbed."""
    aliases = Household.objects.filter(reference__in={key[0] for key in keys})
    homes = dict(
        aliases.exclude(merged_into=None).values_list("reference", "merged_into__reference")
    )
    stored = Order.objects.filter(household__reference__in=homes.values(), number__contains="/")
    qualified = set(stored.values_list("household__reference", "number"))
    moved = {}
    for reference, number in keys:
        if home := homes.get(reference):
            long_form = home, f"{reference}/{number}"[-100:]
            moved[reference, number] = long_form if long_form in qualified else (home, number)
    return moved


def departed_keys(keys: Collection[OrderKey]) -> set[OrderKey]:
    """Those that a member took along on leaving, and has not brought back."""
    departed = DepartedOrder.objects.filter(household__reference__in={key[0] for key in keys})
    back = Order.objects.filter(household=OuterRef("household"), number=OuterRef("number"))
    gone = departed.exclude(Exists(back)).values_list("household__reference", "number")
    return {key for key in gone if key in keys}
