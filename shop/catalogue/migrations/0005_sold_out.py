from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalogue", "0004_diets"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="product",
            index=models.Index(
                condition=models.Q(("on_sale", True), ("stock__lte", models.F("reserved"))),
                fields=["id"],
                name="products_sold_out",
            ),
        ),
    ]
