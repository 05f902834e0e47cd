"""All that the shop holds on an account and its household, by the table PERSONAL_DATA."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.apps import apps
from django.conf import settings
from django.db.models import BinaryField, Model
from django.http import JsonResponse
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from shop.accounts import limits
from shop.accounts.models import User
from shop.catalogue.models import Product
from shop.core.current import current_shop

# They would help to sign in as someone, and say nothing about them.
SECRETS = {"password", "password_stamp", "digest", "checkout_key"}


def download(user: User, now: datetime) -> JsonResponse:
    limits.DOWNLOADS.spend(str(user.pk))
    headers = {
        "Content-Disposition": 'attachment; filename="my-data.json"',
        "Cache-Control": "no-store",
    }
    style = {"indent": 1, "ensure_ascii": False}
    return JsonResponse(personal_data(user, now), json_dumps_params=style, headers=headers)


def personal_data(user: User, now: datetime) -> dict[str, Any]:
    shop = current_shop()
    owners = {"account": user.pk, "household": user.household_id, "email": user.email}
    data: dict[str, Any] = {
        "about": {
            "shop": shop.name,
            "made_at": now,
            "currency": shop.currency,
            "note": _("Money is in minor units, such as cents. Quantities are pieces, or grams."),
        }
    }
    for section, (label, path, owner, *columns) in settings.PERSONAL_DATA.items():
        model = apps.get_model(label)
        rows = model._default_manager.filter(**{path: owners[owner]}).order_by("pk")
        data[section] = list(rows.values(*(columns or _columns(model))))
    data["learned"] = import_string(settings.PERSONAL_DATA_LEARNED)(user.household, now)
    return data


def _columns(model: type[Model]) -> Iterator[str]:
    """Every one, so that a new column is never forgotten."""
    for field in model._meta.concrete_fields:
        if field.related_model is Product:
            yield from (f"{field.name}__sku", f"{field.name}__name")
        elif field.name not in SECRETS and not isinstance(field, BinaryField):
            yield field.name
