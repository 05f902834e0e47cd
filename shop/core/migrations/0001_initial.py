from decimal import Decimal

import django.core.validators
from django.db import migrations, models

import shop.core.fields
import shop.core.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("subject", models.CharField(max_length=30, primary_key=True, serialize=False)),
                ("number", models.PositiveBigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Shop",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(default="Larder", max_length=60, verbose_name="shop name"),
                ),
                (
                    "currency",
                    models.CharField(
                        choices=shop.core.models.currency_choices, default="USD", max_length=3
                    ),
                ),
                (
                    "time_zone",
                    models.CharField(
                        choices=shop.core.models.time_zone_choices,
                        default="UTC",
                        help_text="Slots, cut-offs and the days of promotions follow this clock.",
                        max_length=60,
                    ),
                ),
                (
                    "units",
                    models.CharField(
                        choices=[
                            ("metric", "Metric: prices per kg and litre"),
                            ("us", "US: prices per pound and quart"),
                        ],
                        default="metric",
                        max_length=6,
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        choices=shop.core.models.language_choices,
                        default="english",
                        help_text="Search follows its grammar: in German, Tomaten finds Tomate.",
                        max_length=20,
                        verbose_name="language of the catalogue",
                    ),
                ),
                (
                    "prices_include_tax",
                    models.BooleanField(
                        default=True, help_text="Switch off to add tax on top at the checkout."
                    ),
                ),
                (
                    "tax_rate",
                    models.DecimalField(
                        decimal_places=3,
                        default=0,
                        help_text="For delivery fees, and for products with no rate of their own.",
                        max_digits=6,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0")),
                            django.core.validators.MaxValueValidator(Decimal("100")),
                        ],
                        verbose_name="standard tax rate (%)",
                    ),
                ),
                (
                    "minimum_order",
                    shop.core.fields.MoneyField(
                        default=0, help_text="Goods at shelf prices, before offers."
                    ),
                ),
                (
                    "delivery_fee",
                    shop.core.fields.MoneyField(
                        default=0, help_text="A slot can have a fee of its own."
                    ),
                ),
                ("collection_fee", shop.core.fields.MoneyField(default=0)),
                (
                    "postcodes",
                    models.TextField(
                        blank=True,
                        help_text="Separated by commas or lines: 10115, SW1A, or 101* for all that start with 101. Leave empty to deliver anywhere.",
                        verbose_name="postcodes served",
                    ),
                ),
                ("collection_address", models.TextField(blank=True, max_length=300)),
                ("reviewed_at", models.DateTimeField(editable=False, null=True)),
                ("is_demo", models.BooleanField(default=False, editable=False)),
            ],
            options={
                "verbose_name": "shop settings",
                "verbose_name_plural": "shop settings",
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="only_one_shop")
                ],
            },
        ),
    ]
