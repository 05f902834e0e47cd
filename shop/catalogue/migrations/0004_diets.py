from django.db import migrations, models

import shop.catalogue.diets
import shop.core.fields


class Migration(migrations.Migration):
    dependencies = [
        ("catalogue", "0003_changed_at"),
    ]

    operations = [
        migrations.AddField(
            model_name="category",
            name="holds",
            field=shop.core.fields.ChoicesField(
                base_field=models.CharField(
                    choices=[
                        ("meat", "meat or gelatine"),
                        ("pork", "pork"),
                        ("fish", "fish"),
                        ("shellfish", "shellfish"),
                        ("dairy", "dairy"),
                        ("eggs", "eggs"),
                        ("honey", "honey"),
                        ("gluten", "gluten"),
                        ("alcohol", "alcohol"),
                        ("none", "none of these"),
                    ],
                    max_length=16,
                ),
                blank=True,
                db_default=[],
                default=list,
                help_text="For households with a diet. Leave it empty, and the shop guesses from names.",
                size=None,
                validators=[shop.catalogue.diets.validate_holds],
                verbose_name="holds",
            ),
        ),
        migrations.AddField(
            model_name="category",
            name="sensitive",
            field=models.CharField(
                blank=True,
                choices=[
                    ("", "automatic"),
                    ("pregnancy", "pregnancy and family planning"),
                    ("tobacco", "tobacco and vapes"),
                    ("medicines", "medicines"),
                    ("alcohol", "alcohol"),
                    ("age_restricted", "other age-restricted goods"),
                    ("none", "not sensitive"),
                ],
                db_default="",
                default="",
                help_text="Suggested only to households that opt in.",
                max_length=16,
                verbose_name="sensitive",
            ),
        ),
        migrations.AddField(
            model_name="product",
            name="holds",
            field=shop.core.fields.ChoicesField(
                base_field=models.CharField(
                    choices=[
                        ("meat", "meat or gelatine"),
                        ("pork", "pork"),
                        ("fish", "fish"),
                        ("shellfish", "shellfish"),
                        ("dairy", "dairy"),
                        ("eggs", "eggs"),
                        ("honey", "honey"),
                        ("gluten", "gluten"),
                        ("alcohol", "alcohol"),
                        ("none", "none of these"),
                    ],
                    max_length=16,
                ),
                blank=True,
                db_default=[],
                default=list,
                help_text="For households with a diet. Leave it empty, and the shop guesses from names.",
                size=None,
                validators=[shop.catalogue.diets.validate_holds],
                verbose_name="holds",
            ),
        ),
        migrations.AddField(
            model_name="product",
            name="sensitive",
            field=models.CharField(
                blank=True,
                choices=[
                    ("", "automatic"),
                    ("pregnancy", "pregnancy and family planning"),
                    ("tobacco", "tobacco and vapes"),
                    ("medicines", "medicines"),
                    ("alcohol", "alcohol"),
                    ("age_restricted", "other age-restricted goods"),
                    ("none", "not sensitive"),
                ],
                db_default="",
                default="",
                help_text="Suggested only to households that opt in.",
                max_length=16,
                verbose_name="sensitive",
            ),
        ),
    ]
