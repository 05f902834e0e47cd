from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0005_sharing_and_privacy"),
    ]

    operations = [
        migrations.AddField(
            model_name="household",
            name="phone",
            field=models.CharField(
                blank=True, db_default="", default="", max_length=30, verbose_name="phone"
            ),
        ),
    ]
