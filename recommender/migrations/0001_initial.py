import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="StoredHouseholdFit",
            fields=[
                (
                    "household",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="fit",
                        serialize=False,
                        to="accounts.household",
                    ),
                ),
                ("revision", models.PositiveBigIntegerField()),
                ("shop_version", models.PositiveBigIntegerField()),
                ("week", models.DateField()),
                ("arrays", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="StoredShopFit",
            fields=[
                ("version", models.PositiveBigIntegerField(primary_key=True, serialize=False)),
                ("fitted_on", models.DateField()),
                ("evidence", models.PositiveBigIntegerField()),
                ("history_revision", models.PositiveBigIntegerField()),
                ("population", models.BinaryField()),
                ("co_purchases", models.BinaryField()),
            ],
        ),
    ]
