import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("catalogue", "0001_initial"),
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
                ("particles", models.BinaryField(db_default=b"")),
                ("weekly_packs", models.BinaryField(db_default=b"")),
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
        migrations.CreateModel(
            name="StockCorrection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                (
                    "household",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stock_corrections",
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
                "constraints": [
                    models.UniqueConstraint(
                        fields=("household", "product", "day"), name="one_stock_correction_a_day"
                    )
                ],
            },
        ),
    ]
