from functools import lru_cache

from django import template
from django.urls import reverse

register = template.Library()


@register.filter
@lru_cache(maxsize=4096)
def pick_url(order_id: int) -> str:
    """A day's goods link to each order dozens of times."""
    return reverse("staff_pick", args=[order_id])
