import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import shop.core.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=100, verbose_name="name")),
                (
                    "scopes",
                    shop.core.fields.ChoicesField(
                        base_field=models.CharField(
                            choices=[
                                (
                                    "shop:read",
                                    "See products, and the household's cart, lists and orders",
                                ),
                                (
                                    "shop:write",
                                    "Change the cart and lists, and place and change orders",
                                ),
                                (
                                    "account",
                                    "Manage the account, its household's members and its tokens",
                                ),
                                ("staff:read", "See what your staff role may see"),
                                ("staff:write", "Do what your staff role may do"),
                            ],
                            max_length=20,
                        ),
                        size=None,
                        verbose_name="scopes",
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("password_stamp", models.CharField(max_length=128)),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="made"),
                ),
                ("expires_at", models.DateTimeField(blank=True, null=True, verbose_name="ends")),
                (
                    "last_used_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="last used"),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "API token",
                "ordering": ["-pk"],
                "default_permissions": ["view", "delete"],
            },
        ),
    ]
