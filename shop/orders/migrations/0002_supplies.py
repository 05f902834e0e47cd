from decimal import Decimal

import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

import shop.core.fields


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_substitute_choices"),
        ("catalogue", "0004_product_recalled"),
        ("delivery", "0001_initial"),
        ("orders", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Supply",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_substitute", models.BooleanField(default=False)),
                ("name", models.TextField()),
                (
                    "sold_by",
                    models.CharField(
                        choices=[
                            ("piece", "piece"),
                            ("weight", "weight, priced per kg"),
                            ("lb", "weight, priced per pound"),
                        ],
                        max_length=6,
                    ),
                ),
                ("quantity", models.PositiveIntegerField()),
                ("short", models.BooleanField(default=False)),
                ("off_hand", models.PositiveIntegerField()),
                ("price", shop.core.fields.MoneyField()),
                (
                    "tax_rate",
                    models.DecimalField(
                        decimal_places=3,
                        max_digits=6,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0")),
                            django.core.validators.MaxValueValidator(Decimal("100")),
                        ],
                    ),
                ),
                ("subtotal", shop.core.fields.MoneyField()),
                ("discount", shop.core.fields.MoneyField()),
                ("tax", shop.core.fields.MoneyField()),
                ("total", shop.core.fields.MoneyField()),
            ],
            options={
                "verbose_name_plural": "supplies",
                "ordering": ["line_id", "is_substitute"],
            },
        ),
        migrations.AlterModelOptions(
            name="order",
            options={
                "ordering": ["-day", "-pk"],
                "permissions": [
                    ("pick_order", "Can pick orders"),
                    ("hand_over_order", "Can hand over orders and take payment"),
                ],
            },
        ),
        migrations.AddField(
            model_name="order",
            name="allow_substitutes",
            field=models.BooleanField(db_default=True, default=True),
        ),
        migrations.AddField(
            model_name="order",
            name="charged",
            field=shop.core.fields.MoneyField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="order",
            name="closed_at",
            field=models.DateTimeField(blank=True, null=True, verbose_name="handed over or failed"),
        ),
        migrations.AddField(
            model_name="order",
            name="failure",
            field=models.CharField(
                blank=True, db_default="", max_length=200, verbose_name="why it failed"
            ),
        ),
        migrations.AddField(
            model_name="order",
            name="never_substitute",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(),
                db_default=[],
                default=list,
                editable=False,
                size=None,
            ),
        ),
        migrations.AlterField(
            model_name="order",
            name="status",
            field=models.CharField(
                choices=[
                    ("confirmed", "Confirmed"),
                    ("preparing", "Being prepared"),
                    ("completed", "Completed"),
                    ("failed", "Not handed over"),
                    ("cancelled", "Cancelled"),
                    ("imported", "Past order"),
                ],
                default="confirmed",
                max_length=10,
            ),
        ),
        migrations.AddIndex(
            model_name="order",
            index=models.Index(
                condition=models.Q(("status", "completed")),
                fields=["closed_at"],
                name="orders_handed_over",
            ),
        ),
        migrations.AddField(
            model_name="supply",
            name="line",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="supplies",
                to="orders.orderline",
            ),
        ),
        migrations.AddField(
            model_name="supply",
            name="order",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="supplies",
                to="orders.order",
            ),
        ),
        migrations.AddField(
            model_name="supply",
            name="product",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="supplies",
                to="catalogue.product",
            ),
        ),
        migrations.AddConstraint(
            model_name="supply",
            constraint=models.UniqueConstraint(
                fields=("line", "is_substitute"), name="line_supplied_once"
            ),
        ),
    ]
