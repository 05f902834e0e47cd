from django.db import migrations


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalogue", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ExpectedSale",
            fields=[],
            options={
                "verbose_name": "next week's demand",
                "verbose_name_plural": "next week's demand",
                "proxy": True,
                "default_permissions": ["view"],
                "indexes": [],
                "constraints": [],
            },
            bases=("catalogue.product",),
        ),
    ]
