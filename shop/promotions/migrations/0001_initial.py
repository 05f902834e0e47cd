import datetime
from decimal import Decimal

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import shop.core.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("catalogue", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Promotion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(help_text="Shoppers see it.", max_length=200)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("percent_off", "Percent off products"),
                            ("amount_off", "Amount off each unit"),
                            ("fixed_price", "Fixed price"),
                            ("n_for_m", "Buy some, pay for fewer (3 for 2)"),
                            ("n_for_price", "Several for one price (2 for 5.00)"),
                            ("basket_percent_off", "Percent off the basket"),
                            ("basket_amount_off", "Amount off the basket"),
                            ("free_delivery", "Free delivery"),
                        ],
                        default="percent_off",
                        max_length=20,
                    ),
                ),
                (
                    "percent",
                    models.DecimalField(
                        blank=True,
                        decimal_places=3,
                        max_digits=6,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0")),
                            django.core.validators.MaxValueValidator(Decimal("100")),
                        ],
                    ),
                ),
                ("amount", shop.core.fields.MoneyField(blank=True, null=True)),
                (
                    "buy",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(2),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "pay",
                    models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="pay for"),
                ),
                (
                    "first_day",
                    models.DateField(
                        blank=True,
                        help_text="Empty to start at once.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(datetime.date(2000, 1, 1)),
                            django.core.validators.MaxValueValidator(datetime.date(2999, 12, 31)),
                        ],
                    ),
                ),
                (
                    "last_day",
                    models.DateField(
                        blank=True,
                        help_text="It runs to the end of this day.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(datetime.date(2000, 1, 1)),
                            django.core.validators.MaxValueValidator(datetime.date(2999, 12, 31)),
                        ],
                    ),
                ),
                ("paused", models.BooleanField(default=False)),
                (
                    "min_spend",
                    shop.core.fields.MoneyField(
                        blank=True, null=True, verbose_name="minimum spend"
                    ),
                ),
                (
                    "code",
                    models.CharField(
                        blank=True,
                        help_text="An offer with a code is never advertised.",
                        max_length=40,
                    ),
                ),
                (
                    "limit_per_household",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="orders per household",
                    ),
                ),
                (
                    "limit_total",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="orders in all",
                    ),
                ),
                (
                    "times_used",
                    models.PositiveIntegerField(
                        default=0, editable=False, verbose_name="orders so far"
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                (
                    "brands",
                    models.ManyToManyField(
                        blank=True, related_name="promotions", to="catalogue.brand"
                    ),
                ),
                (
                    "categories",
                    models.ManyToManyField(
                        blank=True, related_name="promotions", to="catalogue.category"
                    ),
                ),
                (
                    "products",
                    models.ManyToManyField(
                        blank=True, related_name="promotions", to="catalogue.product"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Usage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("orders", models.PositiveIntegerField(default=0)),
                (
                    "household",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="accounts.household",
                    ),
                ),
                (
                    "promotion",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="promotions.promotion"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="promotion",
            constraint=models.UniqueConstraint(
                condition=models.Q(("code", ""), _negated=True),
                fields=("code",),
                name="promotion_code_unique",
                violation_error_message="Another promotion has this code.",
            ),
        ),
        migrations.AddConstraint(
            model_name="promotion",
            constraint=models.CheckConstraint(
                condition=models.Q(("times_used__lte", models.F("limit_total"))),
                name="promotion_within_limit",
            ),
        ),
        migrations.AddConstraint(
            model_name="usage",
            constraint=models.UniqueConstraint(
                fields=("household", "promotion"), name="usage_unique"
            ),
        ),
    ]
