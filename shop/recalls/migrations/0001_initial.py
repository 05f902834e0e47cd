import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("catalogue", "0001_initial"),
        ("orders", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Recall",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("first_day", models.DateField(verbose_name="received from")),
                ("last_day", models.DateField(verbose_name="received until")),
                (
                    "advice",
                    models.TextField(max_length=2000, verbose_name="what is wrong, and what to do"),
                ),
                ("started_at", models.DateTimeField()),
                ("lifted_at", models.DateTimeField(blank=True, null=True)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("mailed", models.ManyToManyField(related_name="+", to="accounts.household")),
                ("orders", models.ManyToManyField(related_name="+", to="orders.order")),
                (
                    "product",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="recalls",
                        to="catalogue.product",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
                "permissions": [("recall_product", "Can recall products")],
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("lifted_at", None)),
                        fields=("product",),
                        name="one_recall_at_a_time",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("first_day__lte", models.F("last_day"))),
                        name="recall_days_in_order",
                    ),
                ],
            },
        ),
    ]
