import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_substitute_choices"),
        ("catalogue", "0004_product_recalled"),
        ("recommender", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="storedhouseholdfit",
            name="particles",
            field=models.BinaryField(db_default=b""),
        ),
        migrations.AddField(
            model_name="storedhouseholdfit",
            name="weekly_packs",
            field=models.BinaryField(db_default=b""),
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
