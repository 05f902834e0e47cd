"""Correcting product types in the admin."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from unfold.widgets import UnfoldAdminTextInputWidget

from shop.catalogue import services
from shop.catalogue.models import MAX_TYPE_NAME, Product, ProductType
from shop.catalogue.snapshot import current_catalogue
from shop.core.admin import BaseAdmin, admin_page


class SetTypeForm(forms.Form):
    type_name = forms.CharField(
        label=_("Type"),
        max_length=MAX_TYPE_NAME,
        required=False,
        widget=UnfoldAdminTextInputWidget(attrs={"list": "type-names", "autofocus": True}),
        help_text=_("Choose one or write a new one. Leave it empty to have it worked out again."),
    )


@admin.action(description=_("Set type"), permissions=["change"])
def set_type(
    model_admin: BaseAdmin, request: HttpRequest, products: QuerySet[Product]
) -> HttpResponse | None:
    form = SetTypeForm(request.POST if "type_name" in request.POST else None)
    count = products.count()
    if form.is_valid():
        name = " ".join(form.cleaned_data["type_name"].split())
        services.correct_types(list(products), name, timezone.now())
        done = ngettext("Set the type of %d product.", "Set the type of %d products.", count)
        model_admin.message_user(request, done % count)
        return None
    title = ngettext("Set the type of %d product", "Set the type of %d products", count)
    context = {
        "title": title % count,
        "opts": Product._meta,
        "form": form,
        "type_names": ProductType.objects.values_list("name", flat=True),
        "selection": [
            (field, value)
            for field in ("action", "select_across", ACTION_CHECKBOX_NAME)
            for value in request.POST.getlist(field)
        ],
    }
    return admin_page(request, "admin/catalogue/set_type.html", context)


@admin.register(ProductType)
class ProductTypeAdmin(BaseAdmin):
    list_display = ["name", "products"]
    search_fields = ["name"]

    def save_model(self, request: HttpRequest, obj: ProductType, form: Any, change: bool) -> None:
        services.save_type(obj)

    @admin.display(description=_("products"))
    def products(self, product_type: ProductType) -> int:
        return int((current_catalogue().type_ids == product_type.pk).sum())
