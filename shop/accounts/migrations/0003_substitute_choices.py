import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_household_unwanted"),
    ]

    operations = [
        migrations.AddField(
            model_name="household",
            name="allow_substitutes",
            field=models.BooleanField(db_default=True, default=True),
        ),
        migrations.AddField(
            model_name="household",
            name="never_substitute",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(),
                db_default=[],
                default=list,
                editable=False,
                size=None,
            ),
        ),
    ]
