import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("promotions", "0003_past_cuts"),
        ("results", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="DaySale",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField(db_index=True)),
                ("version", models.BigIntegerField()),
                ("bought", models.PositiveIntegerField()),
                ("units", models.BigIntegerField()),
                ("revenue", models.BigIntegerField()),
                ("discount", models.BigIntegerField()),
                (
                    "promotion",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="promotions.promotion",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(fields=("promotion", "day"), name="one_day_sale")
                ],
            },
        ),
    ]
