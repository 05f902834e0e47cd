from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("orders", "0003_sharing_and_privacy"),
        ("payments", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="order",
            name="unpaid",
            field=models.BooleanField(db_default=False, editable=False),
        ),
        migrations.AddIndex(
            model_name="order",
            index=models.Index(
                condition=models.Q(("unpaid", True)), fields=["closed_at"], name="orders_unpaid"
            ),
        ),
        migrations.RunSQL(
            """
            UPDATE orders_order sold SET unpaid = true
            WHERE status = 'completed' AND coalesce(charged, total) >
                (SELECT coalesce(sum(amount), 0) FROM payments_payment WHERE order_id = sold.id)
                + (SELECT coalesce(sum(total), 0) FROM payments_refund WHERE order_id = sold.id)
            """,
            migrations.RunSQL.noop,
        ),
    ]
