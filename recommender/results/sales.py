"""What promotions sold and gave away, read from the orders."""

from datetime import date
from typing import Any

from django.db import connection

from shop.catalogue.models import SoldBy
from shop.orders.models import Status

# The `day` or `promotion`, orders, units, revenue, discount.
Sales = tuple[Any, int, int, int, int]

UNSOLD = [Status.CANCELLED.value, Status.FAILED.value]

# `sale` has a row for each promotion on each line: as supplied if it is picked, else as ordered.
# A line's promotions share its supplied discount by rounding their running total, which loses no
# cent. Free delivery is on every line of its order, and has a further row for the fee.
_SALES = """
    WITH goods AS NOT MATERIALIZED (
        SELECT line.id, line.order_id, line.discount AS agreed,
            coalesce(supply.discount, line.discount) AS given,
            CASE line.sold_by WHEN %(piece)s THEN coalesce(supply.quantity, line.quantity)
                ELSE least(1, coalesce(supply.quantity, line.quantity)) END AS units,
            coalesce(supply.total, line.total) - coalesce(refund.total, 0) AS revenue
        FROM orders_orderline line
        LEFT JOIN orders_supply supply ON supply.line_id = line.id AND NOT supply.is_substitute
        LEFT JOIN (SELECT supply_id, sum(total) AS total FROM payments_refund GROUP BY 1) refund
            ON refund.supply_id = supply.id
    ), used AS (
        SELECT discount.id, promotion_id, order_id, line_id, amount, day
        FROM orders_discount discount JOIN orders_order sold ON sold.id = discount.order_id
        WHERE day = ANY(%(days)s) AND status <> ALL(%(unsold)s)
            AND (%(promotion)s::bigint IS NULL OR promotion_id = %(promotion)s)
    ), sale AS (
        SELECT promotion_id AS promotion, day, used.order_id, goods.id AS line_id, units, revenue,
            CASE WHEN given = agreed THEN used.amount ELSE (
                SELECT div(sum(other.amount) * given, agreed)
                    - div((sum(other.amount) - used.amount) * given, agreed)
                FROM orders_discount other WHERE other.line_id = goods.id AND other.id <= used.id
            ) END AS discount
        FROM used JOIN goods ON goods.id = used.line_id WHERE units > 0
        UNION ALL
        SELECT promotion_id, day, used.order_id, goods.id, units, revenue, 0
        FROM used JOIN goods USING (order_id) WHERE used.line_id IS NULL
        UNION ALL
        SELECT promotion_id, day, order_id, NULL, 0, 0, amount FROM used WHERE line_id IS NULL
    )
"""
# A line counts once in a group, however many of the group's promotions are on it.
_GROUPED = """
    SELECT {column}, count(DISTINCT order_id), sum(units)::bigint, sum(revenue)::bigint,
        sum(discount)::bigint
    FROM (
        SELECT {column}, order_id, max(units) AS units, max(revenue) AS revenue,
            sum(discount) AS discount
        FROM sale GROUP BY {column}, order_id, line_id
    ) line GROUP BY {column}
"""
_STATEMENTS = {column: _SALES + _GROUPED.format(column=column) for column in ("day", "promotion")}


def read_sales(column: str, days: list[date], promotion: int | None) -> list[Sales]:
    """Of one promotion, or of all."""
    values: dict[str, Any] = {
        "days": days,
        "promotion": promotion,
        "piece": SoldBy.PIECE.value,
        "unsold": UNSOLD,
    }
    with connection.cursor() as cursor:
        cursor.execute(_STATEMENTS[column], values)
        return list(cursor.fetchall())
