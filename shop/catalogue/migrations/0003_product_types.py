import django.db.models.deletion
import django.db.models.functions.text
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalogue", "0002_no_overselling"),
    ]

    operations = [
        migrations.CreateModel(
            name="ProductType",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("mined_as", models.CharField(blank=True, editable=False, max_length=100)),
            ],
            options={
                "ordering": ["name"],
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Lower("name"),
                        name="product_type_name_unique",
                        violation_error_message="There is already a type of this name.",
                    )
                ],
            },
        ),
        migrations.AddField(
            model_name="product",
            name="mined_type",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="mined_products",
                to="catalogue.producttype",
                verbose_name="automatic type",
            ),
        ),
        migrations.AddField(
            model_name="product",
            name="type",
            field=models.ForeignKey(
                blank=True,
                help_text="Products of a type stand in for each other. Empty to use the automatic one.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="corrected_products",
                to="catalogue.producttype",
                verbose_name="corrected type",
            ),
        ),
    ]
