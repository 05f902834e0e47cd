from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from shop.catalogue.models import Product
from shop.core.admin import BaseAdmin
from shop.core.current import current_shop
from shop.core.forms import MoneyFormField
from shop.core.models import Shop
from shop.core.money import Currency
from shop.delivery.models import SlotPattern
from shop.office.roles import ROLES
from shop.orders.models import Order, Status
from shop.promotions.models import Promotion


def _amounts_are_stored() -> bool:
    fees = SlotPattern.objects.filter(fee__gt=0)
    return Product.objects.exists() or Promotion.objects.exists() or fees.exists()


class ShopForm(forms.ModelForm[Shop]):
    def clean_currency(self) -> str:
        new = Currency(self.cleaned_data["currency"])
        if new.digits != current_shop().money.digits and _amounts_are_stored():
            message = _("It has another number of decimals, which would change every price.")
            raise forms.ValidationError(message)
        # The fees come later in the form, and so are read in the new currency.
        for field in self.fields.values():
            if isinstance(field, MoneyFormField):
                field.typed_in = new
        return new.code


@admin.register(Shop)
class ShopAdmin(BaseAdmin):
    form = ShopForm
    fieldsets = [
        (None, {"fields": ["name", "currency", "time_zone", "units", "language"]}),
        (_("Tax"), {"fields": ["prices_include_tax", "tax_rate"]}),
        (_("Orders"), {"fields": ["minimum_order", "delivery_fee", "postcodes"]}),
        (_("Collection"), {"fields": ["collection_fee", "collection_address"]}),
    ]

    def get_readonly_fields(self, request: HttpRequest, obj: Shop | None = None) -> list[str]:
        """Open orders and takings are in the currency that they were placed in."""
        return ["currency"] if Order.objects.exclude(status=Status.IMPORTED).exists() else []

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Shop | None = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:core_shop_change", current_shop().pk)

    def save_model(self, request: HttpRequest, obj: Shop, form: Any, change: bool) -> None:
        obj.reviewed_at = timezone.now()
        obj.save()


admin.site.unregister(Group)


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, BaseAdmin):
    """A superuser can add groups of their own. The built-in roles are the code's."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def has_change_permission(self, request: HttpRequest, obj: Group | None = None) -> bool:
        return request.user.is_superuser and (obj is None or obj.name not in ROLES)

    def has_delete_permission(self, request: HttpRequest, obj: Group | None = None) -> bool:
        return self.has_change_permission(request, obj)
