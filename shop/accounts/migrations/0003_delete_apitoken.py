from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_household_contact_and_personalised"),
    ]

    operations = [
        migrations.DeleteModel(
            name="ApiToken",
        ),
    ]
