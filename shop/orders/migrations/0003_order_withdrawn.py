from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("orders", "0002_supplies"),
    ]

    operations = [
        migrations.AddField(
            model_name="order",
            name="withdrawn",
            field=models.JSONField(db_default=[], editable=False),
        ),
    ]
