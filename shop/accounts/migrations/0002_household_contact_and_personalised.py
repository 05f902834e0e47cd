import django.db.models.functions.text
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="household",
            name="email",
            field=models.EmailField(
                blank=True,
                db_default="",
                db_index=True,
                default="",
                help_text="Whoever verifies this address receives the household's history.",
                max_length=254,
                verbose_name="imported email address",
            ),
        ),
        migrations.AddField(
            model_name="household",
            name="name",
            field=models.CharField(
                blank=True, db_default="", default="", max_length=200, verbose_name="name"
            ),
        ),
        migrations.AddField(
            model_name="household",
            name="personalised",
            field=models.BooleanField(db_default=True, default=True, editable=False),
        ),
        migrations.AddConstraint(
            model_name="household",
            constraint=models.CheckConstraint(
                condition=models.Q(("email", django.db.models.functions.text.Lower("email"))),
                name="imported_email_is_lower_case",
            ),
        ),
    ]
