"""The shopper's say on substitutes."""

from collections.abc import Mapping
from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from shop.accounts.models import Household
from shop.core.errors import Refusal
from shop.orders.lifecycle import lock_order, require_changeable
from shop.orders.models import Order


@transaction.atomic
def choose_substitutes(
    order: Order, now: datetime, *, allow: bool | None, products: Mapping[int, bool]
) -> Order:
    """For the whole order, and by product id. The household's next order starts the same way."""
    order = lock_order(order)
    require_changeable(order, now)
    if not products.keys() <= order.quantities().keys():
        raise Refusal("not_in_order", _("That product is not in this order."))
    for choices in (order, Household.objects.get(pk=order.household_id)):
        if allow is not None:
            choices.allow_substitutes = allow
        wishes = dict.fromkeys(choices.never_substitute, False) | dict(products)
        choices.never_substitute = sorted(pk for pk, allowed in wishes.items() if not allowed)
        choices.save(update_fields=["allow_substitutes", "never_substitute"])
    return order
