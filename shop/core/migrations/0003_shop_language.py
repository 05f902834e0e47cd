from django.db import migrations, models

import shop.core.models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0002_cache_table"),
    ]

    operations = [
        migrations.AddField(
            model_name="shop",
            name="language",
            field=models.CharField(
                choices=shop.core.models.language_choices,
                default="english",
                help_text="Search follows its grammar: in German, Tomaten finds Tomate.",
                max_length=20,
                verbose_name="language of the catalogue",
            ),
        ),
    ]
