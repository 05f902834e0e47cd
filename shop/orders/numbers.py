import re
from collections.abc import Iterable

from django.db import connection

# As `NextOrderNumber` writes them. The sequence never gets as far as a longer one.
_OWN_NUMBER = re.compile(r"L([1-9][0-9]{0,11})")


def skip_numbers(taken: Iterable[str]) -> None:
    """Give no new order one of these numbers, which may come from another Larder's export."""
    own = filter(None, map(_OWN_NUMBER.fullmatch, taken))
    highest = max((int(match[1]) for match in own), default=0)
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT setval('orders_order_number_seq', %(highest)s)"
            " FROM orders_order_number_seq WHERE last_value <= %(highest)s",
            {"highest": highest},
        )
