import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("recommender", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="SharedTree",
            fields=[
                ("version", models.PositiveBigIntegerField(primary_key=True, serialize=False)),
                ("baseline", models.BinaryField()),
                ("edition", models.BinaryField()),
                ("built_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="HouseholdAisles",
            fields=[],
            options={
                "verbose_name": "household's aisles",
                "verbose_name_plural": "households' aisles",
                "proxy": True,
                "default_permissions": ["view"],
                "indexes": [],
                "constraints": [],
            },
            bases=("accounts.household",),
        ),
        migrations.CreateModel(
            name="StoredTree",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveBigIntegerField()),
                ("edition", models.BinaryField()),
                ("built_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "fit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trees",
                        to="recommender.storedhouseholdfit",
                    ),
                ),
            ],
        ),
    ]
