from collections.abc import Sequence
from typing import NamedTuple

from django import template
from django.utils.safestring import SafeString

from shop.core.current import format_money
from shop.delivery.slots import Opening
from shop.storefront.fragments import fragment

register = template.Library()


class ShownSlot(NamedTuple):
    key: str
    hours: str
    fee: str
    is_chosen: bool
    is_full: bool


@register.simple_tag
def day_of_slots(slots: Sequence[Opening], chosen: Opening | None, waived: object) -> SafeString:
    chosen_key = chosen.key if chosen else None
    shown = tuple(
        ShownSlot(
            key=slot.key,
            hours=slot.hours,
            fee=format_money(slot.fee) if slot.fee and not waived else "",
            is_chosen=slot.key == chosen_key,
            is_full=not slot.places_left,
        )
        for slot in slots
    )
    return fragment("orders/slot_day.html", day=slots[0].day, slots=shown)
