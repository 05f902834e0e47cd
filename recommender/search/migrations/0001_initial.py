import django.db.models.deletion
from django.db import migrations, models

import recommender.search.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("catalogue", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="FailedSearch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("words", models.CharField(max_length=80, unique=True)),
                ("times", models.PositiveIntegerField(default=1)),
                ("last_day", models.DateField()),
            ],
            options={
                "verbose_name": "search that found nothing",
                "verbose_name_plural": "searches that found nothing",
                "ordering": ["-times", "-last_day", "words"],
            },
        ),
        migrations.CreateModel(
            name="Synonym",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "typed",
                    models.CharField(
                        help_text="Separated by commas: bap, barm cake.",
                        max_length=200,
                        validators=[recommender.search.models.validate_phrases],
                        verbose_name="when shoppers type",
                    ),
                ),
                (
                    "finds",
                    models.CharField(
                        help_text="Words from your products' names or categories: bread roll.",
                        max_length=200,
                        validators=[recommender.search.models.validate_phrases],
                        verbose_name="also find",
                    ),
                ),
                (
                    "both_ways",
                    models.BooleanField(default=False, help_text="Each also finds all the others."),
                ),
            ],
            options={
                "ordering": ["typed"],
            },
        ),
        migrations.CreateModel(
            name="Correction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("words", models.TextField()),
                ("chosen_at", models.DateTimeField()),
                (
                    "household",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="corrections",
                        to="accounts.household",
                    ),
                ),
                (
                    "product",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalogue.product",
                    ),
                ),
            ],
            options={
                "ordering": ["-chosen_at", "-pk"],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("household", "key"), name="one_correction_a_key"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="SavedList",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                ("text", models.TextField()),
                (
                    "household",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lists",
                        to="accounts.household",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
                "constraints": [
                    models.UniqueConstraint(fields=("household", "name"), name="one_list_a_name")
                ],
            },
        ),
    ]
