from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalogue", "0003_product_types"),
    ]

    operations = [
        migrations.AddField(
            model_name="product",
            name="recalled",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddConstraint(
            model_name="product",
            constraint=models.CheckConstraint(
                condition=models.Q(("on_sale", True), ("recalled", True), _negated=True),
                name="recalled_is_off_sale",
            ),
        ),
    ]
