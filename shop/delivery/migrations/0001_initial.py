import datetime

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import shop.core.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ClosedDay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField(help_text="No new orders are taken for it.", unique=True)),
                ("reason", models.CharField(blank=True, max_length=100)),
            ],
            options={
                "ordering": ["day"],
            },
        ),
        migrations.CreateModel(
            name="Address",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("recipient", models.CharField(max_length=100, verbose_name="name")),
                ("street", models.CharField(max_length=200, verbose_name="street and number")),
                ("city", models.CharField(max_length=100, verbose_name="town or city")),
                ("postcode", models.CharField(max_length=12, verbose_name="postcode")),
                ("phone", models.CharField(blank=True, max_length=30, verbose_name="phone")),
                (
                    "last_used_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                (
                    "household",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="addresses",
                        to="accounts.household",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "addresses",
                "ordering": ["-last_used_at"],
            },
        ),
        migrations.CreateModel(
            name="Slot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "method",
                    models.CharField(
                        choices=[("delivery", "Delivery"), ("collection", "Collection")],
                        max_length=10,
                    ),
                ),
                ("starts_at", models.DateTimeField()),
                ("ends_at", models.DateTimeField()),
                ("capacity", models.PositiveSmallIntegerField()),
                ("booked", models.PositiveSmallIntegerField(default=0)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("starts_at", "ends_at", "method"), name="slot_unique"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("booked__lte", models.F("capacity"))),
                        name="slot_not_overbooked",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="SlotPattern",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "method",
                    models.CharField(
                        choices=[("delivery", "Delivery"), ("collection", "Collection")],
                        default="delivery",
                        max_length=10,
                    ),
                ),
                (
                    "weekdays",
                    shop.core.fields.ChoicesField(
                        base_field=models.PositiveSmallIntegerField(
                            choices=[
                                (0, "Monday"),
                                (1, "Tuesday"),
                                (2, "Wednesday"),
                                (3, "Thursday"),
                                (4, "Friday"),
                                (5, "Saturday"),
                                (6, "Sunday"),
                            ]
                        ),
                        size=None,
                    ),
                ),
                ("starts", models.TimeField(verbose_name="from")),
                ("ends", models.TimeField(verbose_name="until")),
                (
                    "capacity",
                    models.PositiveSmallIntegerField(default=10, help_text="Orders on each day."),
                ),
                (
                    "cutoff_days",
                    models.PositiveSmallIntegerField(
                        default=1,
                        validators=[django.core.validators.MaxValueValidator(7)],
                        verbose_name="cut-off, days before",
                    ),
                ),
                (
                    "cutoff_time",
                    models.TimeField(
                        default=datetime.time(22, 0),
                        help_text="Orders can be placed, changed and cancelled until then.",
                        verbose_name="cut-off time",
                    ),
                ),
                (
                    "fee",
                    shop.core.fields.MoneyField(
                        blank=True, help_text="Empty for the shop's usual fee.", null=True
                    ),
                ),
            ],
            options={
                "verbose_name": "weekly slot",
                "ordering": ["-method", "starts", "ends"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("starts__lt", models.F("ends"))),
                        name="slot_ends_after_it_starts",
                        violation_error_message="A slot must end after it starts, on the same day.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("cutoff_days__gt", 0),
                            ("cutoff_time__lte", models.F("starts")),
                            _connector="OR",
                        ),
                        name="cutoff_comes_first",
                        violation_error_message="The cut-off cannot be after the slot starts.",
                    ),
                ],
            },
        ),
    ]
