from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="OfferRanking",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "method",
                    models.CharField(
                        choices=[
                            (
                                "personal",
                                "Larder: the cart and list, the household, and the saving",
                            ),
                            ("rules", "PromotionRank as published, with association rules"),
                            (
                                "probabilistic",
                                "PromotionRank as published, with probabilistic expansion",
                            ),
                            ("none", "PromotionRank as published, without expansion"),
                        ],
                        default="personal",
                        max_length=20,
                    ),
                ),
            ],
            options={
                "verbose_name": "offer ranking",
                "verbose_name_plural": "offer ranking",
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="only_one_ranking")
                ],
            },
        ),
    ]
