from django.db import migrations, models

import shop.core.fields


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_delete_apitoken"),
    ]

    operations = [
        migrations.AddField(
            model_name="household",
            name="diets",
            field=shop.core.fields.ChoicesField(
                base_field=models.CharField(
                    choices=[
                        ("vegetarian", "vegetarian"),
                        ("vegan", "vegan"),
                        ("pescatarian", "pescatarian"),
                        ("halal", "halal"),
                        ("kosher", "kosher"),
                        ("pork_free", "pork-free"),
                        ("dairy_free", "dairy-free"),
                        ("gluten_free", "gluten-free"),
                    ],
                    max_length=16,
                ),
                blank=True,
                db_default=[],
                default=list,
                size=None,
                verbose_name="diets",
            ),
        ),
        migrations.AddField(
            model_name="household",
            name="sensitive_opt_ins",
            field=shop.core.fields.ChoicesField(
                base_field=models.CharField(
                    choices=[
                        ("pregnancy", "pregnancy and family planning"),
                        ("tobacco", "tobacco and vapes"),
                        ("medicines", "medicines"),
                        ("alcohol", "alcohol"),
                        ("age_restricted", "other age-restricted goods"),
                    ],
                    max_length=16,
                ),
                blank=True,
                db_default=[],
                default=list,
                size=None,
                verbose_name="sensitive goods that may be suggested",
            ),
        ),
    ]
