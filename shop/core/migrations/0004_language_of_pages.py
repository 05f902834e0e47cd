from django.db import migrations, models

import shop.core.models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0003_tally_and_answers"),
    ]

    operations = [
        migrations.AlterField(
            model_name="shop",
            name="language",
            field=models.CharField(
                choices=shop.core.models.language_choices,
                default="english",
                help_text="Search follows its grammar: in German, Tomaten finds Tomate. Dates and numbers follow it too, and so do pages and mail once a translation is installed.",
                max_length=20,
                verbose_name="language",
            ),
        ),
    ]
