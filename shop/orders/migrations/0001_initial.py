from decimal import Decimal

import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

import shop.core.fields
import shop.orders.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("catalogue", "0001_initial"),
        ("delivery", "0001_initial"),
        ("promotions", "0001_initial"),
    ]

    operations = [
        migrations.RunSQL(
            "CREATE SEQUENCE orders_order_number_seq START 10001",
            "DROP SEQUENCE orders_order_number_seq",
        ),
        migrations.CreateModel(
            name="Order",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("allow_substitutes", models.BooleanField(db_default=True, default=True)),
                (
                    "never_substitute",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        db_default=[],
                        default=list,
                        editable=False,
                        size=None,
                    ),
                ),
                (
                    "number",
                    models.CharField(
                        db_default=shop.orders.models.NextOrderNumber(),
                        db_index=True,
                        max_length=100,
                    ),
                ),
                (
                    "status",
                    models.CharField(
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
                ("day", models.DateField(db_index=True, verbose_name="ordered on")),
                ("placed_at", models.DateTimeField(blank=True, null=True)),
                ("checkout_key", models.CharField(db_default="", editable=False, max_length=50)),
                ("version", models.PositiveIntegerField(db_default=1, editable=False)),
                ("cutoff_at", models.DateTimeField(blank=True, null=True, verbose_name="cut-off")),
                ("address", models.TextField(blank=True, db_default="")),
                ("postcode", models.CharField(blank=True, db_default="", max_length=12)),
                ("note", models.TextField(blank=True, db_default="", max_length=500)),
                (
                    "min_age",
                    models.PositiveSmallIntegerField(
                        db_default=0, verbose_name="age to check at the door"
                    ),
                ),
                ("currency", models.CharField(max_length=3)),
                ("tax_included", models.BooleanField(db_default=True)),
                (
                    "codes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=40),
                        blank=True,
                        db_default=[],
                        size=None,
                    ),
                ),
                ("withdrawn", models.JSONField(db_default=[], editable=False)),
                (
                    "slot_fee",
                    shop.core.fields.MoneyField(
                        db_default=0, help_text="Before any free delivery."
                    ),
                ),
                (
                    "delivery_tax_rate",
                    models.DecimalField(
                        db_default=Decimal("0"),
                        decimal_places=3,
                        max_digits=6,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0")),
                            django.core.validators.MaxValueValidator(Decimal("100")),
                        ],
                    ),
                ),
                ("subtotal", shop.core.fields.MoneyField()),
                ("discount", shop.core.fields.MoneyField(db_default=0)),
                ("saving", shop.core.fields.MoneyField(db_default=0)),
                ("delivery_fee", shop.core.fields.MoneyField(db_default=0)),
                ("tax", shop.core.fields.MoneyField(db_default=0)),
                ("total", shop.core.fields.MoneyField()),
                ("charged", shop.core.fields.MoneyField(blank=True, null=True)),
                (
                    "closed_at",
                    models.DateTimeField(
                        blank=True, null=True, verbose_name="handed over or failed"
                    ),
                ),
                (
                    "failure",
                    models.CharField(
                        blank=True, db_default="", max_length=200, verbose_name="why it failed"
                    ),
                ),
                (
                    "household",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="orders",
                        to="accounts.household",
                    ),
                ),
                (
                    "slot",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="orders",
                        to="delivery.slot",
                    ),
                ),
            ],
            options={
                "ordering": ["-day", "-pk"],
                "permissions": [
                    ("pick_order", "Can pick orders"),
                    ("hand_over_order", "Can hand over orders and take payment"),
                ],
            },
        ),
        migrations.CreateModel(
            name="OrderLine",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("size", models.CharField(blank=True, db_default="", max_length=40)),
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
                ("price", shop.core.fields.MoneyField(blank=True, null=True)),
                ("was", shop.core.fields.MoneyField(blank=True, null=True)),
                (
                    "tax_rate",
                    models.DecimalField(
                        db_default=Decimal("0"),
                        decimal_places=3,
                        max_digits=6,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0")),
                            django.core.validators.MaxValueValidator(Decimal("100")),
                        ],
                    ),
                ),
                ("offers", models.JSONField(blank=True, db_default=[])),
                ("subtotal", shop.core.fields.MoneyField()),
                ("discount", shop.core.fields.MoneyField(db_default=0)),
                ("tax", shop.core.fields.MoneyField(db_default=0)),
                ("total", shop.core.fields.MoneyField()),
                (
                    "order",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lines",
                        to="orders.order",
                    ),
                ),
                (
                    "product",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="order_lines",
                        to="catalogue.product",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Discount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("amount", shop.core.fields.MoneyField()),
                (
                    "promotion",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="discounts",
                        to="promotions.promotion",
                    ),
                ),
                (
                    "order",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="discounts",
                        to="orders.order",
                    ),
                ),
                (
                    "line",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="discounts",
                        to="orders.orderline",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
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
                (
                    "line",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="supplies",
                        to="orders.orderline",
                    ),
                ),
                (
                    "order",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="supplies",
                        to="orders.order",
                    ),
                ),
                (
                    "product",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="supplies",
                        to="catalogue.product",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "supplies",
                "ordering": ["line_id", "is_substitute"],
            },
        ),
        migrations.AddIndex(
            model_name="order",
            index=models.Index(fields=["household", "-day"], name="orders_orde_househo_2d5998_idx"),
        ),
        migrations.AddIndex(
            model_name="order",
            index=models.Index(
                condition=models.Q(("status", "confirmed")),
                fields=["cutoff_at"],
                name="orders_before_cutoff",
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
        migrations.AddConstraint(
            model_name="order",
            constraint=models.UniqueConstraint(
                condition=models.Q(("checkout_key", ""), _negated=True),
                fields=("checkout_key",),
                name="one_order_a_checkout",
            ),
        ),
        migrations.AddConstraint(
            model_name="order",
            constraint=models.CheckConstraint(
                condition=models.Q(("discount__lte", models.F("subtotal"))),
                name="order_discount_within_subtotal",
            ),
        ),
        migrations.AddConstraint(
            model_name="orderline",
            constraint=models.CheckConstraint(
                condition=models.Q(("quantity__gt", 0)), name="order_line_not_empty"
            ),
        ),
        migrations.AddConstraint(
            model_name="supply",
            constraint=models.UniqueConstraint(
                fields=("line", "is_substitute"), name="line_supplied_once"
            ),
        ),
    ]
