"""Gives a shop that has only imported history the records of having traded. Use a copy.

    larder shell -c "from benchmarks.trading import main; main()"

A day's worth of the latest orders become today's work, and a month's before them have been
picked, handed over and paid. One line in five had an offer, and one order in 200 is unpaid.
"""

from django.db import connection, transaction
from django.db.models import Max, Min
from django.utils import timezone

from recommender.results.day_sales import add_up_sales
from shop.accounts.models import User
from shop.orders.models import Order, Status
from shop.promotions.models import Promotion

DAYS = 30

STEPS = [
    "SET LOCAL session_replication_role = replica",  # checking each key would take minutes
    """INSERT INTO delivery_slot (method, starts_at, ends_at, capacity, booked)
    SELECT 'delivery', start, start + '2 hours', 999, 0
    FROM generate_series(0, %(days)s) ago, generate_series(8, 18, 2) AS hour,
        LATERAL (SELECT (%(today)s - ago + make_interval(hours => hour))::timestamptz start) at
    ON CONFLICT DO NOTHING""",
    """WITH latest AS (
        SELECT id, (row_number() OVER (ORDER BY day DESC, id DESC) - 1) / %(daily)s AS ago
        FROM orders_order
    ) UPDATE orders_order sold SET slot_id = slot.id, address = '1 High Street', postcode = '0',
        cutoff_at = starts_at - interval '1 day', placed_at = starts_at - interval '2 days',
        status = CASE WHEN ago = 0 THEN 'confirmed' ELSE 'completed' END,
        unpaid = ago > 0 AND total > 0 AND sold.id %% 200 = 0,
        charged = CASE WHEN ago > 0 THEN total END, closed_at = CASE WHEN ago > 0 THEN ends_at END
    FROM latest, delivery_slot slot
    WHERE sold.id = latest.id AND ago <= %(days)s AND method = 'delivery'
        AND starts_at = %(today)s - ago::int + (8 + sold.id %% 6 * 2) * interval '1 hour'""",
    """UPDATE delivery_slot slot
    SET booked = (SELECT count(*) FROM orders_order WHERE slot_id = slot.id), capacity = 9999""",
    """INSERT INTO orders_supply (order_id, line_id, is_substitute, product_id, name, sold_by,
        quantity, short, off_hand, price, tax_rate, subtotal, discount, tax, total)
    SELECT order_id, line.id, false, product_id, name, sold_by, quantity, false, 0,
        coalesce(price, 0), tax_rate, line.subtotal, line.discount, line.tax, line.total
    FROM orders_orderline line JOIN orders_order sold ON sold.id = order_id
    WHERE status = 'completed'""",
    """INSERT INTO orders_discount (order_id, line_id, promotion_id, name, amount)
    SELECT order_id, line.id, (%(offers)s::bigint[])[1 + product_id %% %(offer_count)s], 'Offer', 1
    FROM orders_orderline line JOIN orders_order sold ON sold.id = order_id
    WHERE slot_id IS NOT NULL AND line.id %% 5 = 0""",
    """INSERT INTO payments_payment (order_id, method, amount, made_at, by_id, reference)
    SELECT id, 'card', total, closed_at, %(driver)s, '' FROM orders_order
    WHERE status = 'completed' AND total > 0 AND NOT unpaid""",
    """INSERT INTO results_daycount (day, promotion_id, shown, added, added_after_shown)
    SELECT %(today)s - ago, id, 40, 8, 3
    FROM promotions_promotion, generate_series(2, %(days)s) ago ON CONFLICT DO NOTHING""",
]


def main() -> None:
    assert not Order.objects.exclude(status=Status.IMPORTED).exists(), "This shop has real orders."
    span = Order.objects.aggregate(first=Min("day"), last=Max("day"))
    offers = list(Promotion.objects.values_list("pk", flat=True))
    with connection.cursor() as cursor:
        with transaction.atomic():
            values = {
                "days": DAYS,
                "today": timezone.localdate(),
                "daily": Order.objects.count() // (span["last"] - span["first"]).days,
                "offers": offers,
                "offer_count": len(offers),
                "driver": User.objects.create_user("driver@example.com", is_staff=True).pk,
            }
            for step in STEPS:
                cursor.execute(step, values)
        cursor.execute("ANALYZE")
        add_up_sales(timezone.localdate())  # as the sweep would
        cursor.execute("VACUUM ANALYZE")
