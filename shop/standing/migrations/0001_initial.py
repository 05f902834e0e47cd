import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models

import shop.core.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("catalogue", "0001_initial"),
        ("delivery", "0001_initial"),
        ("orders", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="StandingOrder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("active", "Active"), ("paused", "Paused"), ("ended", "Ended")],
                        default="active",
                        max_length=6,
                    ),
                ),
                ("pause_reason", models.TextField(blank=True, help_text="If the shop paused it.")),
                (
                    "method",
                    models.CharField(
                        choices=[("delivery", "Delivery"), ("collection", "Collection")],
                        max_length=10,
                    ),
                ),
                ("starts", models.TimeField()),
                ("ends", models.TimeField()),
                ("first_day", models.DateField()),
                (
                    "every_weeks",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "Every week"), (2, "Every two weeks")],
                        verbose_name="how often",
                    ),
                ),
                ("note", models.TextField(blank=True, max_length=500)),
                (
                    "cap",
                    shop.core.fields.MoneyField(
                        blank=True, help_text="Suggestions are added up to this total.", null=True
                    ),
                ),
                ("age_confirmed", models.BooleanField(default=False)),
                ("check_at", models.DateTimeField(db_index=True, editable=False, null=True)),
                (
                    "address",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="delivery.address",
                    ),
                ),
                (
                    "household",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="standing_order",
                        to="accounts.household",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Regular",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("quantity", models.PositiveIntegerField()),
                (
                    "product",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="regulars",
                        to="catalogue.product",
                    ),
                ),
                (
                    "standing",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="regulars",
                        to="standing.standingorder",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Occurrence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("week", models.DateField(help_text="Its Monday.")),
                ("day", models.DateField(db_index=True)),
                ("cutoff_at", models.DateTimeField(verbose_name="cut-off")),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("held", "Place held"),
                            ("waiting", "No place yet"),
                            ("skipped", "Skipped"),
                            ("ordered", "Ordered"),
                            ("missed", "Not ordered"),
                        ],
                        default="waiting",
                        max_length=7,
                    ),
                ),
                (
                    "reason",
                    models.TextField(blank=True, help_text="Why it has no place, or no order."),
                ),
                (
                    "notice_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), default=list, editable=False, size=None
                    ),
                ),
                ("notice_by", models.DateTimeField(db_index=True, editable=False, null=True)),
                (
                    "order",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="orders.order",
                    ),
                ),
                (
                    "slot",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="delivery.slot",
                    ),
                ),
                (
                    "standing",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="occurrences",
                        to="standing.standingorder",
                    ),
                ),
            ],
            options={
                "ordering": ["day"],
            },
        ),
        migrations.AddConstraint(
            model_name="standingorder",
            constraint=models.CheckConstraint(
                condition=models.Q(("every_weeks__in", [1, 2])), name="one_or_two_weeks"
            ),
        ),
        migrations.AddConstraint(
            model_name="regular",
            constraint=models.UniqueConstraint(
                fields=("standing", "product"), name="one_regular_a_product"
            ),
        ),
        migrations.AddConstraint(
            model_name="regular",
            constraint=models.CheckConstraint(
                condition=models.Q(("quantity__gt", 0)), name="regular_not_empty"
            ),
        ),
        migrations.AddConstraint(
            model_name="occurrence",
            constraint=models.UniqueConstraint(
                fields=("standing", "week"), name="one_occurrence_a_week"
            ),
        ),
        migrations.AddConstraint(
            model_name="occurrence",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("slot__isnull", False), ("stage", "held")),
                    models.Q(models.Q(("stage", "held"), _negated=True), ("slot", None)),
                    _connector="OR",
                ),
                name="only_the_held_have_a_slot",
            ),
        ),
    ]
