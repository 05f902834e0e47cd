from decimal import Decimal

import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.comparison
import django.db.models.functions.text
from django.db import migrations, models

import shop.core.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Brand",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
            ],
            options={
                "ordering": ["name"],
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Lower("name"),
                        name="brand_name_unique",
                        violation_error_message="There is already a brand of this name.",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Category",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "emoji",
                    models.CharField(
                        blank=True,
                        help_text="Stands in for products that have no photo.",
                        max_length=16,
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="children",
                        to="catalogue.category",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "categories",
            },
        ),
        migrations.CreateModel(
            name="Product",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sku", models.CharField(max_length=64, unique=True, verbose_name="SKU")),
                ("name", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True, max_length=10000)),
                ("barcode", models.CharField(blank=True, max_length=32)),
                ("on_sale", models.BooleanField(default=True)),
                ("recalled", models.BooleanField(default=False, editable=False)),
                (
                    "sold_by",
                    models.CharField(
                        choices=[
                            ("piece", "piece"),
                            ("weight", "weight, priced per kg"),
                            ("lb", "weight, priced per pound"),
                        ],
                        default="piece",
                        max_length=6,
                    ),
                ),
                (
                    "price",
                    shop.core.fields.MoneyField(help_text="For one piece, one kg or one pound."),
                ),
                (
                    "tax_rate",
                    models.DecimalField(
                        blank=True,
                        decimal_places=3,
                        help_text="Empty for the standard rate.",
                        max_digits=6,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0")),
                            django.core.validators.MaxValueValidator(Decimal("100")),
                        ],
                        verbose_name="tax rate (%)",
                    ),
                ),
                (
                    "size",
                    models.CharField(
                        blank=True,
                        help_text="Gives the unit price: 500 g, 6 x 330 ml, 12 ct.",
                        max_length=40,
                    ),
                ),
                (
                    "portion",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Grams that one tap adds of weighed goods. Empty for 250 g or half a pound.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                    ),
                ),
                (
                    "stock",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Pieces or grams, including those reserved. Empty if you do not track it.",
                        null=True,
                        verbose_name="on hand",
                    ),
                ),
                (
                    "reserved",
                    models.PositiveBigIntegerField(
                        default=0, editable=False, help_text="What open orders hold."
                    ),
                ),
                ("photo", models.ImageField(blank=True, upload_to="")),
                ("thumbnail", models.ImageField(blank=True, editable=False, upload_to="")),
                ("ingredients", models.TextField(blank=True, max_length=10000)),
                (
                    "labels",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=60),
                        blank=True,
                        default=list,
                        help_text="Separated by commas: Organic, Vegan.",
                        size=None,
                    ),
                ),
                ("attributes", models.JSONField(blank=True, default=dict)),
                (
                    "contains",
                    shop.core.fields.ChoicesField(
                        base_field=models.CharField(
                            choices=[
                                ("celery", "celery"),
                                ("crustaceans", "crustaceans"),
                                ("eggs", "eggs"),
                                ("fish", "fish"),
                                ("gluten", "gluten"),
                                ("lupin", "lupin"),
                                ("milk", "milk"),
                                ("molluscs", "molluscs"),
                                ("mustard", "mustard"),
                                ("peanuts", "peanuts"),
                                ("sesame", "sesame"),
                                ("soy", "soy"),
                                ("sulphites", "sulphites"),
                                ("tree_nuts", "tree nuts"),
                            ],
                            max_length=12,
                        ),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="contains",
                    ),
                ),
                (
                    "may_contain",
                    shop.core.fields.ChoicesField(
                        base_field=models.CharField(
                            choices=[
                                ("celery", "celery"),
                                ("crustaceans", "crustaceans"),
                                ("eggs", "eggs"),
                                ("fish", "fish"),
                                ("gluten", "gluten"),
                                ("lupin", "lupin"),
                                ("milk", "milk"),
                                ("molluscs", "molluscs"),
                                ("mustard", "mustard"),
                                ("peanuts", "peanuts"),
                                ("sesame", "sesame"),
                                ("soy", "soy"),
                                ("sulphites", "sulphites"),
                                ("tree_nuts", "tree nuts"),
                            ],
                            max_length=12,
                        ),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="may contain",
                    ),
                ),
                (
                    "allergens_complete",
                    models.BooleanField(
                        default=False,
                        help_text="Until you tick this, every other allergen is shown as unknown.",
                        verbose_name="this is the whole allergen declaration",
                    ),
                ),
                (
                    "min_age",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MaxValueValidator(99)],
                        verbose_name="minimum age",
                    ),
                ),
                (
                    "revision",
                    models.PositiveBigIntegerField(db_index=True, default=0, editable=False),
                ),
                (
                    "brand",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalogue.brand",
                    ),
                ),
                (
                    "category",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalogue.category",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PriceChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("changed_at", models.DateTimeField()),
                ("old_price", shop.core.fields.MoneyField()),
                ("new_price", shop.core.fields.MoneyField()),
                (
                    "product",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="price_changes",
                        to="catalogue.product",
                    ),
                ),
            ],
            options={
                "ordering": ["-changed_at"],
            },
        ),
        migrations.CreateModel(
            name="ProductType",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("mined_as", models.CharField(blank=True, editable=False, max_length=100)),
            ],
            options={
                "ordering": ["name"],
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Lower("name"),
                        name="product_type_name_unique",
                        violation_error_message="There is already a type of this name.",
                    )
                ],
            },
        ),
        migrations.AddField(
            model_name="product",
            name="mined_type",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="mined_products",
                to="catalogue.producttype",
                verbose_name="automatic type",
            ),
        ),
        migrations.AddField(
            model_name="product",
            name="type",
            field=models.ForeignKey(
                blank=True,
                help_text="Products of a type stand in for each other. Empty to use the automatic one.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="corrected_products",
                to="catalogue.producttype",
                verbose_name="corrected type",
            ),
        ),
        migrations.AddConstraint(
            model_name="category",
            constraint=models.UniqueConstraint(
                django.db.models.functions.comparison.Coalesce(
                    "parent", 0, output_field=models.BigIntegerField()
                ),
                django.db.models.functions.text.Lower("name"),
                name="category_name_unique_among_siblings",
                violation_error_message="There is already a category of this name here.",
            ),
        ),
        migrations.AddConstraint(
            model_name="product",
            constraint=models.CheckConstraint(
                condition=models.Q(("on_sale", True), ("recalled", True), _negated=True),
                name="recalled_is_off_sale",
            ),
        ),
    ]
